"""Re-implementations of published link orderings, simulated with eight requests at a time."""

import random
import re
from urllib.parse import unquote

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer, TfidfVectorizer
from sklearn.svm import LinearSVC

from classifier.page import Section

NAMES = ["breadth-first", "URL keywords", "parent's score", "ACHE-style"]
AT_ONCE = 8
FREE_LABELS = 100  # off-topic examples that the ACHE-style learner is given, and as many to set its threshold


class Rivals:
    def __init__(self, web):
        self.urls = [url for url in web.urls if web.document(url)]
        self._numbers = {url: number for number, url in enumerate(self.urls)}
        pages = [web.document(url).page for url in self.urls]
        texts = [f"{page.title} {page.sections[Section.BODY]}" for page in pages]
        self._terms = TfidfVectorizer(sublinear_tf=True, stop_words="english", min_df=2).fit_transform(texts)
        self._links = [
            {
                to: link
                for link in page.links[::-1]
                if (to := self._numbers.get(web.find(link.url))) is not None
            }
            for page in pages
        ]
        self._hash = HashingVectorizer(binary=True, stop_words="english", n_features=2**16).transform

    def orders(self, task, done):
        """Each rival's order of requests, until `done(order)`."""
        examples = [self._numbers[url] for url in task.examples]
        seeds = examples + [self._numbers[url] for url in task.starts]
        likeness = np.asarray((self._terms @ self._terms[examples].T).sum(axis=1)).ravel()
        keywords = set(re.findall(r"\w{4,}", " ".join(task.examples.values()).lower()))
        hits = [sum(word in url.lower() for word in keywords) for url in self.urls]
        margins = self._margins(task, examples)
        return {
            NAMES[0]: self._crawl(seeds, lambda page, to: 0, done),
            NAMES[1]: self._crawl(seeds, lambda page, to: hits[to], done),
            NAMES[2]: self._crawl(seeds, lambda page, to: likeness[page], done),
            NAMES[3]: self._crawl(seeds, lambda page, to: margins[page], done, relevant=margins > 0),
        }

    def _margins(self, task, examples):
        misses = [self._numbers[url] for url in self.urls if url not in task.relevant]
        misses = random.Random(0).sample(misses, 2 * FREE_LABELS)
        labels = [1] * len(examples) + [0] * FREE_LABELS
        model = LinearSVC(class_weight="balanced").fit(self._terms[examples + misses[:FREE_LABELS]], labels)
        margins = model.decision_function(self._terms)
        return margins - np.quantile(margins[misses[FREE_LABELS:]], 0.97)

    def _crawl(self, seeds, first_score, done, relevant=None):
        """With `relevant`, a link classifier is learnt from the pages fetched, and adds to the scores."""
        order, batch, waiting, found_by = [], seeds, {}, dict.fromkeys(seeds)
        learnt, model, next_fit = {}, None, 50
        while batch and not done([self.urls[page] for page in order]):
            order += batch
            for page in batch:
                for to, link in reversed(self._links[page].items()):
                    if to not in found_by:
                        found_by[to], waiting[to] = link, first_score(page, to)
            fetched = order[len(seeds) :]
            if relevant is not None and len(order) >= next_fit and len(set(relevant[fetched])) > 1:
                model = LinearSVC(class_weight="balanced").fit(
                    self._words(fetched, found_by), relevant[fetched]
                )
                learnt, next_fit = {}, len(order) + max(50, len(order) // 5)
            if model and (new := [page for page in waiting if page not in learnt]):
                learnt.update(zip(new, model.decision_function(self._words(new, found_by)), strict=True))
            batch = sorted(waiting, key=lambda page: -waiting[page] - learnt.get(page, 0))[:AT_ONCE]
            for page in batch:
                del waiting[page]
        return [self.urls[page] for page in order]

    def _words(self, pages, found_by):
        def text(link):
            named = re.findall(r"[^\W_]+", f"{link.anchor} {unquote(link.url.split('/', 3)[3])}")
            return " ".join([link.context, *(f"named_{word}" for word in named)])

        return self._hash([text(found_by[page]) for page in pages])
