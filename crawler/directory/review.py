"""Asking the user about the pages whose answers would teach most, and learning from each answer."""

from collections.abc import Collection
from threading import Event
from typing import NamedTuple

import numpy as np

from classifier.relevance.questions import Quality, choose_questions, expected_quality
from crawler.directory.editor import Editor
from crawler.models.reclassify import reclassify
from crawler.models.trainer import SAMPLE, Trainer
from crawler.store.categories import load_tree
from crawler.store.changes import reported_run
from crawler.store.pages import load_wordings, sample_ids
from crawler.store.review import judged_relevances, nearest_to_even, undecided
from crawler.store.state import OUTDATED, REVISION

DOUBTFUL = 200  # pages that are considered beside the sample, since a large crawl's sample holds few such
CHOICES = 9  # categories offered for a page: one for each digit


class Question(NamedTuple):
    page_id: int
    url: str
    title: str
    description: str
    relevance: float
    is_listed: bool
    categories: list[int]  # where it would go if it is on topic, and then the likeliest others


class Review:
    def __init__(self, trainer: Trainer, editor: Editor) -> None:
        self._editor, self._interrupted = editor, Event()
        self._trainer, self._db, self.models = trainer, trainer.db, trainer.current()
        self._learnt = self.models.revision

    def questions(self, count: int, skipped: Collection[int] = ()) -> list[Question]:
        db, models = self._db, self.models
        candidates = dict.fromkeys([*nearest_to_even(db, DOUBTFUL + count), *sample_ids(db, SAMPLE)])
        entries = undecided(db, list(candidates)).difference(skipped)  # and not the pages of a site
        pages = self._trainer.pages(id for id in candidates if id in entries)
        ids = list(pages)
        chosen = [
            ids[place] for place in choose_questions(models.topic, models.tree, list(pages.values()), count)
        ]
        asked = [pages[id] for id in chosen]
        relevances = models.topic.relevances(asked)
        decisions, probabilities = models.place(asked), models.model.probabilities(asked)
        wordings = load_wordings(db, chosen)
        return [
            Question(
                id,
                page.url,
                *wordings[id][:2],
                relevance,
                relevance >= models.min_relevance,
                self._choices(decision.category, (-shares).argsort()[:CHOICES].tolist()),
            )
            for id, page, relevance, decision, shares in zip(
                chosen, asked, relevances.max(axis=1).tolist(), decisions, probabilities, strict=True
            )
        ]

    def answer(self, question: Question, category: int | None) -> None:
        """Save the answer, and refit the topic. The model that files pages is slower, and can wait."""
        self._editor.file(question.page_id, category)
        self.learn()

    def undo(self) -> str:
        """Take back the latest edit, and return what was done."""
        undone = self._editor.undo()[0]
        self.learn()
        return undone.summary

    def learn(self) -> None:
        """Catch up with the answers, wherever they were given; and with the tree, if it has changed."""
        if (revision := REVISION.get(self._db)) == self._learnt:
            return
        if list(load_tree(self._db)) != list(self.models.tree):
            self.models = self._trainer.current()
        else:
            self.models, _ = self._trainer.refit_topic(self.models)
        self._learnt = revision

    def apply(self) -> int:
        """Judge every stored page by the answers. Returns how many moved."""
        self._interrupted.clear()
        self.models = self._trainer.current()
        if not OUTDATED.get(self._db):
            return 0
        with reported_run(self._db, "Learnt from the edits"):
            return reclassify(self._trainer, stop=self._interrupted.is_set)

    def interrupt(self) -> None:
        """From another thread, end an `apply` early. The pages that it leaves stay due."""
        self._interrupted.set()

    def quality(self) -> Quality | None:
        """Roughly how right the listing is; None if the model has listed nothing."""
        relevances, least = np.array(judged_relevances(self._db), np.float32), self.models.min_relevance
        return expected_quality(relevances, least) if (relevances >= least).any() else None

    def _choices(self, first: int, columns: list[int]) -> list[int]:
        tree, likeliest = self.models.tree, [self.models.model.categories[column] for column in columns]
        parents = tree.lineage(first)[::-1][:2]
        return list(dict.fromkeys([*parents, *likeliest, *(it.id for it in tree)]))[:CHOICES]
