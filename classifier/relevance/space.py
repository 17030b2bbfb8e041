"""Pages as points: their heaviest terms and, given a table, their meaning."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from classifier.codes import Floats
from classifier.embedding import Table
from classifier.features import Bag, terms, vectors
from classifier.page import Page, Section
from classifier.relevance.languages import opening_of
from classifier.tables import familiarity

SLOTS = 2**18  # terms are hashed into this many
READ_TERMS, TOP_TERMS = 600, 200  # of a section, and of a page; more cost time and add nothing
HALF_LIFE = 30  # terms into a section at which one counts half: a page says first what it is about
BODY_FACTOR = 16  # makes up for that in the one long section
MEANING_SHARE = 0.3  # of the similarity of two pages; the rest is their terms


class Points(NamedTuple):
    """A row for each page, of length one over both parts together."""

    terms: csr_array
    meanings: Floats


def profile(page: Page, weights: Mapping[Section, float]) -> Bag:
    """The slots of a page's heaviest terms, with dampened weights."""
    key = ("profile", *weights.values())
    if key not in page.memo:
        earliness = 1 / (1 + np.arange(READ_TERMS, dtype=np.float32) / HALF_LIFE)
        used = {section: weight for section, weight in weights.items() if weight and page.sections[section]}
        used[Section.BODY] = BODY_FACTOR * weights.get(Section.BODY, 0)
        parts = [terms(page, section)[:READ_TERMS] for section in used]
        each = [weight * earliness[: len(part)] for weight, part in zip(used.values(), parts, strict=True)]
        slots, places = np.unique(np.concatenate(parts) % SLOTS, return_inverse=True)
        counts = np.bincount(places, np.concatenate(each), len(slots)).astype(np.float32)
        top = np.argpartition(-counts, TOP_TERMS)[:TOP_TERMS] if len(slots) > TOP_TERMS else slice(None)
        page.memo[key] = Bag(slots[top], np.log1p(counts[top] / 2))
    found: Bag = page.memo[key]
    return found


def meaning(page: Page, table: Table | None) -> Floats:
    """The vector of a page's body, which fades where the table would see nothing but a foreign language."""
    if table is None:
        return np.zeros(0, np.float32)
    if (key := ("meaning", table)) not in page.memo:
        opening = opening_of(page)
        trust = familiarity(opening, table) if opening else 1
        page.memo[key] = vectors(page, table)[0] * np.float32(trust)
    found: Floats = page.memo[key]
    return found


@dataclass(frozen=True, slots=True)
class Space:
    table: Table | None
    weights: Mapping[Section, float]
    rarity: Floats  # inverse document frequency, by slot

    @classmethod
    def of(
        cls,
        pages: Sequence[Page],
        table: Table | None,
        weights: Mapping[Section, float],
        languages: Iterable[Sequence[int]] = (),
    ) -> Self:
        """A term that is common among the pages of one of the `languages` is common."""
        slots = [profile(page, weights).ids for page in pages]
        rarity = np.full(SLOTS, 1 + np.log(len(pages) + 1), np.float32)
        for least, group in [(1, slots), *((2, [slots[place] for place in it]) for it in languages)]:
            found, counts = np.unique(np.concatenate(group), return_counts=True)
            found, counts = found[counts >= least], counts[counts >= least]
            rarity[found] = np.minimum(rarity[found], 1 + np.log((len(group) + 1) / (counts + 1)))
        return cls(table, weights, rarity)

    def points(self, pages: Sequence[Page]) -> Points:
        meanings = np.stack([meaning(page, self.table) for page in pages]) * np.float32(MEANING_SHARE**0.5)
        shares = 1 - np.square(meanings).sum(axis=1)
        bags = [profile(page, self.weights) for page in pages]
        values = [counts * self.rarity[slots] for slots, counts in bags]
        scaled = [it * (share / max(it @ it, 1e-9)) ** 0.5 for it, share in zip(values, shares, strict=True)]
        offsets = np.cumsum([0, *map(len, values)], dtype=np.int32)
        slots = np.concatenate([bag.ids for bag in bags]).astype(np.int32)
        rows = csr_array((np.concatenate(scaled, dtype=np.float32), slots, offsets), (len(pages), SLOTS))
        return Points(rows, meanings)


class Index:
    """Some points, laid out for comparing others with them."""

    def __init__(self, points: Points) -> None:
        self.points = points
        self._by_slot = points.terms.T.tocsr()

    def similarities(self, others: Points) -> Floats:
        """A row for each of the others, and a column for each point here."""
        found: Floats = (others.terms @ self._by_slot).toarray() + others.meanings @ self.points.meanings.T
        return found
