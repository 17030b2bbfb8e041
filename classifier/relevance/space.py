"""Pages as points: their heaviest terms and, given a table, their meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from classifier.codes import Floats
from classifier.embedding import Table
from classifier.features import Bag, bag, vectors
from classifier.page import Page, Section

SLOTS = 2**18  # terms are hashed into this many
TOP_TERMS = 150  # of a page; more cost time and add nothing
TERMS_SHARE = 0.35  # of a page's squared length, when the rest is its vectors


def profile(page: Page, weights: Mapping[Section, float]) -> Bag:
    """The slots of a page's heaviest terms, with dampened weights."""
    key = ("profile", *weights.values())
    if key not in page.memo:
        ids, counts = bag(page, {section: weight for section, weight in weights.items() if weight})
        top = np.argpartition(-counts, TOP_TERMS)[:TOP_TERMS] if len(ids) > TOP_TERMS else slice(None)
        page.memo[key] = Bag(ids[top] % SLOTS, np.log1p(counts[top]))
    found: Bag = page.memo[key]
    return found


@dataclass(frozen=True, slots=True)
class Space:
    table: Table | None
    weights: Mapping[Section, float]
    rarity: Floats  # inverse document frequency, by slot

    @classmethod
    def of(cls, pages: Sequence[Page], table: Table | None, weights: Mapping[Section, float]) -> Self:
        counts = np.bincount(np.concatenate([profile(page, weights).ids for page in pages]), minlength=SLOTS)
        by_count = 1 + np.log((len(pages) + 1) / np.arange(1, counts.max(initial=0) + 2, dtype=np.float32))
        return cls(table, weights, by_count[counts])

    def page_terms(self, page: Page) -> Bag:
        slots, counts = profile(page, self.weights)
        values = counts * self.rarity[slots]
        share = TERMS_SHARE if self.table else 1
        return Bag(slots, values * (share / max(float(values @ values), 1e-9)) ** 0.5)

    def page_meaning(self, page: Page) -> Floats:
        """The vectors of body and head, end to end; nothing without a table."""
        if self.table is None:
            return np.zeros(0, np.float32)
        meaning: Floats = vectors(page, self.table).ravel() * ((1 - TERMS_SHARE) / 2) ** 0.5
        return meaning

    def terms(self, pages: Sequence[Page]) -> csr_array:
        slots, values = zip(*map(self.page_terms, pages), strict=True)
        offsets = np.cumsum([0, *map(len, slots)])
        return csr_array((np.concatenate(values), np.concatenate(slots), offsets), (len(pages), SLOTS))

    def meanings(self, pages: Sequence[Page]) -> Floats:
        return np.stack([self.page_meaning(page) for page in pages])
