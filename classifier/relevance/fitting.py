"""Fitting each category on its own, so that adding one hardly changes the others.

Crawled pages never count as examples of a category that has some, so the topic cannot drift.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from classifier.features.codes import Floats, Rows
from classifier.features.ridge import Ridge
from classifier.relevance import threshold
from classifier.relevance.neighbours import Neighbours, radii_of
from classifier.relevance.references import References
from classifier.relevance.space import Index

# Weights, where an example has 1.
NAME = 6.0
SUBJECT_NAME = 10.0  # in a parent's subject, which goes beyond its examples
FEEDBACK, FEEDBACK_WEIGHT = 25, 0.15  # the pages that stand in for the examples of a mere name
FEEDBACK_FLOOR = 0.06  # the least similarity to the name with which they do

# Left out, a lone example has nothing to be like. So it scores at least this share of its fitted score.
FLOOR = 0.2

# Thresholds before any evidence, where a typical example scores 1.
PRIOR = 0.75
FEEDBACK_PRIOR = 0.55  # those pages are the best of their kind, not typical

# A whole category and its children are stricter, since a page gets a chance with each of them.
NESTED_PRIOR = 1.3
CHILD_FLOOR = 0.4  # so that a child with few or scattered examples leaves the judging to its parent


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


class _Scaled(NamedTuple):
    """A fit on the scale where a typical example scores 1."""

    dual: Floats
    held_out: Floats
    scores: Floats  # held out, and with the neighbours' share in them


class Fitter:
    def __init__(self, references: References, index: Index) -> None:
        self._references, self._labels, self._meanings = references, references.labels, index.points.meanings
        self._similarities = index.similarities(index.points)
        self._penalties = 1 / references.weights(self._similarities).astype(np.float64)
        self._ridge = Ridge(self._similarities, self._penalties)
        np.fill_diagonal(self._similarities, -1)  # no page is its own neighbour
        self.radii = radii_of(self._similarities)
        self.neighbours = Neighbours.of(self._similarities, self.radii)

    def scorers(self) -> Iterator[Scorer]:
        references = self._references
        for id, name in zip(references.categories, references.name_rows, strict=True):
            target = _Target(id, name, references.examples_of(id), references.answers_of(id))
            yield self._by_examples(target) if len(target.examples) else self._by_name(target)
            if len(target.examples) and self._labels.is_whole(id) and self._meanings.any():
                yield from self._by_subject(target)

    def _by_examples(self, target: _Target) -> Scorer:
        is_nested = any(map(self._labels.is_whole, self._labels.tree.lineage(target.id)))
        prior = NESTED_PRIOR if is_nested else PRIOR
        floor = CHILD_FLOOR if is_nested and not self._labels.is_whole(target.id) else FLOOR
        fit = self._fit(self._ridge, target, NAME, floor=floor)
        cut = threshold.suggest(fit.scores[target.examples], fit.scores[self._references.real_rows], prior)
        return self._scorer(target, fit, cut)

    def _by_name(self, target: _Target) -> Scorer:
        """Pseudo-relevance feedback: the pages that are most about the name say what else it means."""
        rows = self._references.crawled_rows
        rows = rows[self._similarities[target.name, rows] >= FEEDBACK_FLOOR]
        best = np.argsort(-self._fit(self._ridge, target, NAME).scores[rows])[:FEEDBACK]
        fit = self._fit(self._ridge, target._replace(examples=rows[best]), NAME, each=FEEDBACK_WEIGHT)
        cut = threshold.suggest(fit.scores[:0], fit.scores[self._references.real_rows], FEEDBACK_PRIOR)
        return self._scorer(target, fit, cut)

    def _by_subject(self, target: _Target) -> Iterator[Scorer]:
        """What the children have in common, if the crawl falls clearly into pages with and without that.

        Dinosaurs share few words with birds and plants, so this goes by meaning alone. Where the scores
        only shade off, the parent is a heading and no subject, and admits no more than its examples show.
        """
        fit = self._fit(self._ridge_of_meanings, target, SUBJECT_NAME)
        if gap := threshold.find_gap(fit.scores[self._references.real_rows]):
            yield self._scorer(target, fit, gap)._replace(by_meaning=True)

    @cached_property
    def _ridge_of_meanings(self) -> Ridge:
        return Ridge(self._meanings @ self._meanings.T, self._penalties)

    def _fit(
        self, ridge: Ridge, target: _Target, name: float, each: float = 1, floor: float = FLOOR
    ) -> _Scaled:
        labels = np.zeros(len(self._references.pages), np.float32)
        labels[[target.name, *target.examples, *target.accepted]] = 1
        weights = np.array([name] + [each] * len(target.examples), np.float32)
        fit = ridge.reweighted(labels, np.append(target.name, target.examples), weights)
        scores = self.neighbours.smoothed(fit.held_out, fit.held_out)
        typical = FLOOR * fit.fitted[0]
        if len(target.examples):
            typical = max(scores[target.examples].mean(), floor * fit.fitted[1:].mean())
        scale = np.float32(max(typical, 1e-3))
        return _Scaled(fit.dual / scale, fit.held_out / scale, scores / scale)

    def _scorer(self, target: _Target, fit: _Scaled, suggested: float) -> Scorer:
        rejected = np.setdiff1d(self._references.answer_rows, target.accepted)
        cut = threshold.settle(suggested, fit.scores[target.accepted], fit.scores[rejected])
        unit = threshold.SOFTNESS
        return Scorer(target.id, False, cut / unit, fit.dual / unit, fit.held_out / unit)
