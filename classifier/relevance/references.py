"""The pages that a topic is fitted on, in one order, and how much each weighs.

The background is a sample of the crawl. Many of its pages are on topic, so all of it together weighs as only
a few dozen pages. That is enough to cancel what every page has, such as a site's name or its language, and
too little to unlearn the topic.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from classifier.features.codes import Floats, Rows
from classifier.page import Example, Page
from classifier.relevance.labels import Labels
from classifier.relevance.languages import minorities
from classifier.tables.embedding import Table

# Weights, where an example or an answer has 1.
BACKGROUND = 60
MOST_EACH = 0.1  # of one page of the background
LANGUAGE = 30  # at least, for the pages of each language together
UNLIKENESS = 3  # higher discounts more of the pages that resemble examples


class References:
    def __init__(self, labels: Labels, crawled: Sequence[Page], table: Table | None) -> None:
        self.labels, self.categories = labels, labels.categories()
        self.examples, self.answers = labels.typical(), labels.latest_answers()
        known = {it.page.url for it in [*self.examples, *self.answers]} - {""}
        groups = [
            [example.page for example in self.examples],
            [answer.page for answer in self.answers],
            [page for page in crawled if page.url not in known],
            [labels.name(id) for id in self.categories],
        ]
        self.pages = [page for group in groups for page in group]
        rows = np.split(np.arange(len(self.pages)), np.cumsum([len(group) for group in groups])[:-1])
        self.example_rows, self.answer_rows, self.crawled_rows, self.name_rows = rows
        self.real_rows = np.concatenate(rows[:3])
        self.languages = minorities(self.pages, table)
        self._examples_by_category = _by_category(self.examples, self.example_rows)
        self._answers_by_category = _by_category(self.answers, self.answer_rows)

    def weights(self, similarities: Floats) -> Floats:
        """To each category, the examples of the others are background like any page."""
        each = min(BACKGROUND / max(len(self.real_rows), 1), MOST_EACH)
        weights = np.full(len(self.pages), each, np.float32)
        for rows in self.languages:
            crawled = np.intersect1d(rows, self.crawled_rows)
            weights[crawled] = max(LANGUAGE / len(rows), each)
        # The more a page is like an example, the less it can say about what is off topic.
        nearest = similarities[np.ix_(self.crawled_rows, self.example_rows)].max(axis=1, initial=0)
        weights[self.crawled_rows] *= np.maximum(1 - nearest, 0.01) ** UNLIKENESS
        weights[self.answer_rows] = 1
        return weights

    def examples_of(self, category: int) -> Rows:
        return self._within(self._examples_by_category, category)

    def answers_of(self, category: int) -> Rows:
        return self._within(self._answers_by_category, category)

    def _within(self, rows: Mapping[int, list[int]], category: int) -> Rows:
        below = {row for id in self.labels.tree.subtree(category) for row in rows.get(id, ())}
        return np.array(sorted(below), np.intp)


def _by_category(examples: Sequence[Example], rows: Rows) -> dict[int, list[int]]:
    found = defaultdict(list)
    for example, row in zip(examples, rows.tolist(), strict=True):
        for id in example.categories:
            found[id].append(row)
    return found
