"""How much a short text, such as an anchor, points towards the topic."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from classifier.codes import Floats, unit
from classifier.embedding import Table
from classifier.features import TERMS
from classifier.page import Page
from classifier.relevance.space import SLOTS, meaning
from classifier.relevance.topic import CERTAIN, ON_TOPIC, Topic
from classifier.text import words

# The direction is the centre of the on-topic pages, less some of what the other pages have,
# plus that of a ridge model of the two.
BACKGROUND, MODEL = 0.7, 0.8
GIVEN_WEIGHT, FOUND_WEIGHT = 2.0, 0.5  # in that model, where a clear miss has 1
TERMS_WEIGHT = 0.5  # of a text's terms, beside its meaning
TERMS_ALONE = 1.5  # and when there is no table


@dataclass(frozen=True, slots=True)
class Compass:
    """A topic is strict about what belongs. This is broader: it also rewards being next door."""

    table: Table | None
    direction: Floats
    term_weights: Floats

    @classmethod
    def of(cls, topic: Topic, within: Collection[int] | None = None) -> Self:
        """`within` narrows the topic to some categories."""
        odds, points = topic.odds[:, topic.columns(within)].max(axis=1), topic.references.points
        relevance = expit(odds)
        is_hit = relevance >= ON_TOPIC
        weights = np.where(is_hit, FOUND_WEIGHT, 1) * np.maximum(np.abs(2 * relevance - 1), 0.02)
        weights[odds >= CERTAIN] = GIVEN_WEIGHT
        system = topic.references.similarities(points) + np.diag(1 / weights)
        dual = np.linalg.solve(system, is_hit).astype(np.float32)
        table, term_weights = topic.space.table, (points.terms.T @ dual) * topic.space.rarity
        if table is None:
            return cls(None, np.zeros(0, np.float32), term_weights * TERMS_ALONE)
        hits = relevance * np.where(odds >= CERTAIN, GIVEN_WEIGHT, 1)
        centre = hits @ points.meanings / hits.sum()
        background = (1 - relevance) @ points.meanings / ((1 - relevance).sum() + 10)
        direction = unit(centre - BACKGROUND * background) + MODEL * unit(dual @ points.meanings)
        return cls(table, unit(direction.astype(np.float32)), term_weights * TERMS_WEIGHT)

    def page(self, page: Page, relevance: float) -> float:
        """About 0 for an unrelated page, and 0.5 for one at the heart of the topic."""
        if self.table is None or not (vector := meaning(page, self.table)).any():
            return relevance / 2
        return float(vector @ self.direction)

    def names(self, texts: Sequence[str]) -> Floats:
        """For texts that name a page, in which every word counts."""
        split = list(map(words, texts))
        return self._by_terms(split) + (self.table.embed_split(split) @ self.direction if self.table else 0)

    def passages(self, texts: Sequence[str]) -> Floats:
        return self.table.embed(texts) @ self.direction if self.table else self._by_terms(map(words, texts))

    def _by_terms(self, texts: Iterable[list[str]]) -> Floats:
        ids, offsets = TERMS.rows(texts)
        sums = np.diff(np.concatenate([[0], self.term_weights[ids % SLOTS].cumsum()])[offsets])
        scaled: Floats = np.clip(sums / np.sqrt(np.maximum(np.diff(offsets), 1)), -0.6, 0.6).astype(
            np.float32
        )
        return scaled
