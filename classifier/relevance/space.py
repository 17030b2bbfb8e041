"""Pages as points: their heaviest terms and, given a table, their meaning."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from classifier.features.codes import Floats
from classifier.features.terms import Bag, summed, terms, vectors
from classifier.features.tfidf import inverse_frequency, tfidf_rows
from classifier.page import Page, Section
from classifier.relevance.languages import trust_in
from classifier.tables.embedding import Table

SLOTS = 2**18  # terms are hashed into this many
READ_TERMS, TOP_TERMS = 600, 200  # of a section, and of a page; more cost time and add nothing
HALF_LIFE = 30  # terms into a section at which one counts half: a page says first what it is about
BODY_FACTOR = 16  # makes up for that in the one long section
MEANING_SHARE = 0.3  # of the similarity of two pages; the rest is their terms


class Points(NamedTuple):
    """A row for each page, of length one over both parts together."""

    terms: csr_array
    meanings: Floats


def top_terms(page: Page, weights: Mapping[Section, float]) -> Bag:
    """The slots of a page's heaviest terms, with their weighted counts."""
    key = ("top_terms", *weights.values())
    if key not in page.memo:
        earliness = 1 / (1 + np.arange(READ_TERMS, dtype=np.float32) / HALF_LIFE)
        used = {section: weight for section, weight in weights.items() if weight and page.sections[section]}
        used[Section.BODY] = BODY_FACTOR * weights.get(Section.BODY, 0)
        parts = [terms(page, section)[:READ_TERMS] for section in used]
        each = [weight * earliness[: len(part)] for weight, part in zip(used.values(), parts, strict=True)]
        slots, counts = summed(np.concatenate(parts) % SLOTS, np.concatenate(each))
        top = np.argpartition(-counts, TOP_TERMS)[:TOP_TERMS] if len(slots) > TOP_TERMS else slice(None)
        page.memo[key] = Bag(slots[top], counts[top] / np.float32(2))
    found: Bag = page.memo[key]
    return found


def meaning(page: Page, table: Table | None) -> Floats:
    """The vector of a page's body, which fades where the table would see nothing but a foreign language."""
    if table is None:
        return np.zeros(0, np.float32)
    faded: Floats = vectors(page, table)[0] * np.float32(trust_in(table, page))
    return faded


@dataclass(frozen=True, slots=True)
class Space:
    table: Table | None
    weights: Mapping[Section, float]
    idf: Floats  # by slot

    @classmethod
    def of(
        cls,
        pages: Sequence[Page],
        table: Table | None,
        weights: Mapping[Section, float],
        languages: Iterable[Sequence[int]] = (),
    ) -> Self:
        """A term that is common among the pages of one of the `languages` is common."""
        slots = [top_terms(page, weights).ids for page in pages]
        idf = np.full(SLOTS, inverse_frequency(0, len(pages)), np.float32)
        for least, group in [(1, slots), *((2, [slots[place] for place in it]) for it in languages)]:
            found, counts = np.unique(np.concatenate(group), return_counts=True)
            found, counts = found[counts >= least], counts[counts >= least]
            idf[found] = np.minimum(idf[found], inverse_frequency(counts, len(group)))
        return cls(table, weights, idf)

    def points(self, pages: Sequence[Page]) -> Points:
        meanings = np.stack([meaning(page, self.table) for page in pages]) * np.float32(MEANING_SHARE**0.5)
        slots, counts = zip(*(top_terms(page, self.weights) for page in pages), strict=True)
        offsets = np.cumsum([0, *map(len, slots)], dtype=np.int32)
        parts = np.concatenate(counts), np.concatenate(slots).astype(np.int32), offsets
        rows = csr_array(parts, (len(pages), SLOTS))
        return Points(tfidf_rows(rows, self.idf, 1 - np.square(meanings).sum(axis=1)), meanings)


class Index:
    """Some points, laid out for comparing others with them."""

    def __init__(self, points: Points) -> None:
        self.points = points
        self._by_slot = points.terms.T.tocsr()

    def similarities(self, others: Points) -> Floats:
        """A row for each of the others, and a column for each point here."""
        found: Floats = (others.terms @ self._by_slot).toarray() + others.meanings @ self.points.meanings.T
        return found
