"""Fitting each category on its own, against one background.

The background is a sample of the crawl. Many of its pages are on topic, so all of it together weighs as only a
few dozen pages: enough to cancel what every page has, such as a site's name or its language, and too little to
unlearn the topic. Crawled pages never count as examples of a category that has some, so the topic cannot drift.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from classifier.codes import Floats
from classifier.page import Example, Page
from classifier.relevance import threshold
from classifier.relevance.labels import Labels
from classifier.relevance.neighbours import Neighbours
from classifier.relevance.ridge import Fit, Ridge, Rows
from classifier.relevance.space import Index

# Weights, where an example or an answer has 1.
BACKGROUND, MOST_EACH = 30, 0.3  # of the whole background, and of one of its pages
NAME = 3.0
SUBJECT_NAME = 10.0

FLOOR = 0.07  # the least score that is taken for typical; left out, a lone example has nothing to be like
PRIOR = 0.7  # the threshold before any evidence, where a typical example scores 1
NESTED = 1.4  # log odds by which a child is stricter when a parent is there to take its doubtful pages

FEEDBACK, FEEDBACK_WEIGHT = 25, 0.15  # the pages that stand in for the examples of a mere name
FEEDBACK_FLOOR = 0.03  # the least score by the name alone with which they do
FEEDBACK_PRIOR = 0.55  # they are the best of their kind, not typical


class References:
    """The pages that a topic is fitted on, in one order."""

    def __init__(self, labels: Labels, crawled: Sequence[Page]) -> None:
        self.categories = labels.categories()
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

    def weights(self) -> Floats:
        weights = np.full(len(self.pages), min(BACKGROUND / max(len(self.real_rows), 1), MOST_EACH), "f4")
        weights[self.answer_rows] = 1
        return weights


class Scorer(NamedTuple):
    """One way into a category. A score less the threshold is log odds."""

    category: int
    by_meaning: bool  # the dual is for the similarity of meanings alone
    threshold: float
    dual: Floats
    held_out: Floats


class _Target(NamedTuple):
    """The rows that speak for a category."""

    id: int
    name: int
    examples: Rows
    accepted: Rows  # answers


class Fitter:
    def __init__(self, labels: Labels, references: References, index: Index) -> None:
        self._labels, self._references, self._meanings = labels, references, index.points.meanings
        similarities = index.similarities(index.points)
        self._ridge = Ridge(similarities, references.weights())
        np.fill_diagonal(similarities, -1)
        self.neighbours = Neighbours.of(similarities)

    def scorers(self) -> Iterator[Scorer]:
        references = self._references
        for id, name in zip(references.categories, references.name_rows, strict=True):
            examples = references.example_rows[self._within(references.examples, id)]
            target = _Target(id, name, examples, references.answer_rows[self._within(references.answers, id)])
            yield self._by_examples(target) if len(examples) else self._by_name(target)
            if len(examples) and self._labels.is_whole(id) and self._meanings.any():
                yield from self._by_subject(target)

    def _by_examples(self, target: _Target) -> Scorer:
        scorer = self._calibrated(target, self._fit(self._ridge, target), PRIOR, drawn=target.examples)
        tree = self._labels.tree
        if any(map(self._labels.is_whole, tree.lineage(tree[target.id].parent))):
            return scorer._replace(threshold=scorer.threshold + NESTED)
        return scorer

    def _by_name(self, target: _Target) -> Scorer:
        """Pseudo-relevance feedback: the pages that are most about the name say what else it means."""
        rows = self._references.crawled_rows
        scores = self._scores(self._fit(self._ridge, target))[rows]
        best = np.argsort(-scores)[:FEEDBACK]
        target = target._replace(examples=rows[best[scores[best] >= FEEDBACK_FLOOR]])
        return self._calibrated(target, self._fit(self._ridge, target, each=FEEDBACK_WEIGHT), FEEDBACK_PRIOR)

    def _by_subject(self, target: _Target) -> Iterator[Scorer]:
        """What the children have in common, if the crawl falls clearly into pages with and without that.

        Dinosaurs share few words with birds and plants, so this goes by meaning alone. Where the scores
        only shade off, the parent is a heading and no subject, and admits no more than its examples show.
        """
        fit = self._fit(self._ridge_of_meanings, target, name=SUBJECT_NAME)
        if gap := threshold.find_gap(self._scaled(target, fit)[0][self._references.real_rows]):
            scorer = self._calibrated(target, fit, gap)
            yield scorer._replace(by_meaning=True)

    @cached_property
    def _ridge_of_meanings(self) -> Ridge:
        return Ridge(self._meanings @ self._meanings.T, self._references.weights())

    def _fit(self, ridge: Ridge, target: _Target, name: float | None = None, each: float = 1) -> Fit:
        labels = np.zeros(len(self._references.pages), np.float32)
        labels[[target.name, *target.examples, *target.accepted]] = 1
        weights = np.array([name or NAME] + [each] * len(target.examples), np.float32)
        return ridge.fit(labels, np.append(target.name, target.examples), weights)

    def _scores(self, fit: Fit) -> Floats:
        return self.neighbours.smoothed(fit.held_out, fit.held_out)

    def _scaled(self, target: _Target, fit: Fit) -> tuple[Floats, float]:
        """The scores on the scale where a typical example has 1, and what they were divided by."""
        scores = self._scores(fit)
        scale = max(float(scores[target.examples].mean()) if len(target.examples) else 0, FLOOR)
        return scores / np.float32(scale), scale

    def _calibrated(self, target: _Target, fit: Fit, prior: float, drawn: Rows | None = None) -> Scorer:
        references, (scores, scale) = self._references, self._scaled(target, fit)
        rejected = np.setdiff1d(references.answer_rows, target.accepted)
        groups = [[] if drawn is None else drawn, references.real_rows, target.accepted, rejected]
        cut = threshold.estimate(threshold.Evidence(*(scores[rows] for rows in groups)), prior)
        unit = np.float32(scale * threshold.SOFTNESS)
        return Scorer(target.id, False, cut / threshold.SOFTNESS, fit.dual / unit, fit.held_out / unit)

    def _within(self, examples: Sequence[Example], category: int) -> list[int]:
        below = set(self._labels.tree.subtree(category))
        return [place for place, it in enumerate(examples) if not below.isdisjoint(it.categories)]
