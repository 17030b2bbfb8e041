"""How much a short text, such as an anchor, points towards the topic."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from classifier.codes import Floats, unit
from classifier.embedding import Table
from classifier.features import TERMS, vectors
from classifier.page import Page
from classifier.relevance.brief import Brief
from classifier.relevance.general_topics import general_pages
from classifier.relevance.space import SLOTS
from classifier.relevance.topic import Topic
from classifier.text import words

# The direction is the centre of the on-topic pages, less what all pages share, plus a little of each of
# the categories' names and of the topic's own model.
BACKGROUND, GENERAL, NAMES, MODEL = 0.5, 0.4, 0.2, 0.8
TERMS_WEIGHT = 0.5  # of a text's terms, beside its meaning
TERMS_ALONE = 1.5  # and when there is no table


@dataclass(frozen=True, slots=True)
class Compass:
    """A topic is strict about what belongs. This is broader: it also rewards being next door."""

    table: Table | None
    direction: Floats
    term_weights: Floats

    @classmethod
    def of(cls, topic: Topic, brief: Brief, crawled: Sequence[Page]) -> Self:
        table, term_weights = topic.space.table, topic.term_weights * topic.space.rarity
        if table is None:
            return cls(None, np.zeros(0, np.float32), term_weights * TERMS_ALONE)

        def total(pages: Sequence[Page], weights: Floats | float = 1) -> Floats:
            rows = np.array([vectors(page, table) for page in pages], np.float32)
            meanings = rows.reshape(len(pages), 2, table.dimensions).mean(axis=1)
            summed: Floats = np.broadcast_to(np.float32(weights), len(pages)) @ meanings
            return summed

        relevance = np.array([topic.relevance(page) for page in crawled], np.float32)
        given = brief.examples or brief.names
        centre = (total(given, 2) + total(crawled, relevance)) / (2 * len(given) + relevance.sum())
        general = unit(total(general_pages())) * np.linalg.norm(centre)
        background = (total(crawled, 1 - relevance) + 10 * general) / ((1 - relevance).sum() + 10)
        direction = unit(centre - BACKGROUND * background - GENERAL * general)
        direction += NAMES * unit(total(brief.names))
        direction += MODEL * unit(topic.meaning_weights.reshape(2, -1).sum(axis=0))
        return cls(table, unit(direction), term_weights * TERMS_WEIGHT)

    def page(self, page: Page, relevance: float) -> float:
        """About 0 for an unrelated page, and 0.5 for one at the heart of the topic."""
        if self.table is None:
            return relevance / 2
        return float((vectors(page, self.table) @ self.direction).mean())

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
