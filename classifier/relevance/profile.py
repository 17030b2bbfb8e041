"""How much a short text, such as an anchor, points towards the topic."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from classifier.features.codes import Floats, unit
from classifier.features.ridge import Ridge, gram
from classifier.features.terms import TERMS, terms, vectors
from classifier.features.text import words
from classifier.page import Page, Section
from classifier.relevance import ON_TOPIC
from classifier.relevance.general_topics import general_pages
from classifier.relevance.space import SLOTS, Space
from classifier.tables import suggest_table
from classifier.tables.embedding import Table

# The direction is the centre of the on-topic pages, less what all pages share, plus a little of each of
# the categories' names and of a ridge model that sets the on-topic pages against the rest.
BACKGROUND, GENERAL, NAMES, MODEL = 0.5, 0.4, 0.2, 0.8
GIVEN_WEIGHT, FOUND_WEIGHT = 2.0, 0.5  # in that model, where a clear miss has 1
MEANING_SHARE = 0.4  # of the similarity of two pages there
NEAR = 0.6  # a general topic this close, next to the closest, is part of the user's and no miss
TERMS_WEIGHT = 0.5  # of a text's terms, beside its meaning
TERMS_ALONE = 0.8  # and when there is no table
ALIKE = 0.5  # the similarity from which a text begins to be a category's name

_Group = tuple[Sequence[Page], ArrayLike, ArrayLike]


@dataclass(frozen=True, slots=True)
class TopicProfile:
    """A topic is strict about what belongs. This is broader: it also rewards being next door."""

    table: Table | None
    direction: Floats
    term_weights: Floats
    labels: Floats  # the categories' names: their meanings, or without a table a mark for each term

    @classmethod
    def of(
        cls,
        space: Space,
        examples: Sequence[Page],
        names: Sequence[Page],
        crawled: Sequence[Page],
        relevances: Sequence[float],
    ) -> Self:
        """`space` is the topic's, and `relevances` are those of the crawled pages."""
        table = None if suggest_table(examples, space.table) else space.table
        relevance, others = np.array(relevances, np.float32), _other_topics(examples, names, table)
        sureness = np.maximum(abs(2 * relevance - 1), 0.02)
        groups: list[_Group] = [  # pages, whether they are hits, and their weights
            (examples, 1, GIVEN_WEIGHT),
            (names, 1, len(names) ** -0.5),
            (crawled, relevance >= ON_TOPIC, np.where(relevance >= ON_TOPIC, FOUND_WEIGHT, 1) * sureness),
            (others, 0, 1),
        ]
        term_weights, meaning_weights = _ridge(groups, table, space.weights)
        if table is None:
            marks = np.zeros(SLOTS, np.float32)
            marks[TERMS.rows(words(name.title) for name in names)[0] % SLOTS] = 1
            return cls(None, np.zeros(0, np.float32), term_weights * TERMS_ALONE, marks)
        own, found = _meanings(examples or names, table), _meanings(crawled, table)
        centre = (GIVEN_WEIGHT * own.sum(axis=0) + relevance @ found) / (
            GIVEN_WEIGHT * len(own) + relevance.sum()
        )
        general = unit(_meanings(general_pages(), table).sum(axis=0)) * np.linalg.norm(centre)
        background = ((1 - relevance) @ found + 10 * general) / ((1 - relevance).sum() + 10)
        direction = unit(centre - BACKGROUND * background - GENERAL * general)
        direction += NAMES * unit(_meanings(names, table).sum(axis=0)) + MODEL * unit(meaning_weights)
        labels = table.embed(name.title for name in names)
        return cls(table, unit(direction.astype(np.float32)), term_weights * TERMS_WEIGHT, labels)

    def page(self, page: Page, relevance: float) -> float:
        """About 0 for an unrelated page, and 0.5 for one at the heart of the topic."""
        if self.table is None:
            return relevance / 2
        return float((vectors(page, self.table) @ self.direction).mean())

    def names(self, texts: Sequence[str]) -> tuple[Floats, Floats]:
        """For texts that name a page: how near each is to the topic, and how like a category's own name."""
        split = list(map(words, texts))
        if self.table is None:
            marked, lengths = _sums(split, self.labels)
            nearness, likeness = self._by_terms(split), marked / lengths
        else:
            meanings = self.table.embed_split(split)
            nearness = self._by_terms(split) + meanings @ self.direction
            likeness = (meanings @ self.labels.T).max(axis=1)
        return nearness, np.maximum(likeness - ALIKE, 0)

    def passages(self, texts: Sequence[str]) -> Floats:
        return self.table.embed(texts) @ self.direction if self.table else self._by_terms(map(words, texts))

    def _by_terms(self, texts: Iterable[list[str]]) -> Floats:
        sums, lengths = _sums(texts, self.term_weights)
        scaled: Floats = np.clip(sums / np.sqrt(lengths), -0.6, 0.6).astype(np.float32)
        return scaled


def _sums(texts: Iterable[list[str]], weights: Floats) -> tuple[Floats, Floats]:
    """The weight of each text's terms, and their number, which is at least one."""
    ids, offsets = TERMS.rows(texts)
    sums = np.diff(np.concatenate([[0], weights[ids % SLOTS].cumsum()])[offsets])
    return sums, np.maximum(np.diff(offsets), 1)


def _ridge(
    groups: Sequence[_Group], table: Table | None, section_weights: Mapping[Section, float]
) -> tuple[Floats, Floats]:
    """The weights of terms, by slot, and of meanings."""
    pages = [page for group, _, _ in groups for page in group]
    hits, weights = np.hstack(
        [np.broadcast_arrays(hit, weight, np.zeros(len(its)))[:2] for its, hit, weight in groups]
    )
    space, meanings = Space.of(pages, None, section_weights), _meanings(pages, table)
    rows, share = space.points(pages).terms, MEANING_SHARE if table else 0
    system = (1 - share) * gram(rows) + share * meanings @ meanings.T + 1
    dual = Ridge(system, 1 / weights).duals(hits)
    return (1 - share) ** 0.5 * (rows.T @ dual) * space.idf, dual @ meanings


def _meanings(pages: Sequence[Page], table: Table | None) -> Floats:
    """Of body and head together, since an anchor is more like a title than like a text."""
    if table is None:
        return np.zeros((len(pages), 0), np.float32)
    rows = np.array([vectors(page, table) for page in pages], np.float32)
    meanings: Floats = rows.reshape(len(pages), 2, table.dimensions).mean(axis=1)
    return meanings


def _other_topics(examples: Sequence[Page], names: Sequence[Page], table: Table | None) -> list[Page]:
    if table is None:
        ours = {term for name in names for term in terms(name, Section.BODY).tolist()}
        return [page for page in general_pages() if ours.isdisjoint(terms(page, Section.BODY).tolist())]
    general = _meanings(general_pages(), table)
    closeness = unit(general - general.mean(axis=0)) @ _meanings([*examples, *names], table).mean(axis=0)
    return list(compress(general_pages(), closeness <= NEAR * closeness.max()))
