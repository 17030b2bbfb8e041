"""Describing a group by how it differs from the pages around it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from classifier.features.codes import Floats, Rows
from classifier.growth.naming import KEY_TERMS, PAGES_READ, names, restates
from classifier.growth.survey import spaced_out
from classifier.growth.terms import KeyTerm, Usage, spelled, vocabulary
from classifier.tables.embedding import Table

SIGNIFICANT = 16  # the log-likelihood ratio of a term that marks a group; chance seldom reaches it
LEAST_TERMS = 4  # that must: pages that merely share a word or a phrase are no subject
EVIDENCE_TERMS = 10


class Description(NamedTuple):
    names: list[str]  # best first
    terms: list[str]


class Contrast:
    """The pages that a group is compared with, its own among them: all pages, or a named `parent`'s."""

    def __init__(self, usage: Usage, rows: Rows, table: Table | None, parent: str = "") -> None:
        self._usage, self._count, self._table, self._parent = usage, len(rows), table, parent
        self._spread = usage.spread(rows)

    def echo(self, members: Sequence[int], others: Sequence[int]) -> float:
        """How often some other pages use a group's key terms, as a share of how often it does."""
        key_terms = self._key_terms(members)
        columns = np.searchsorted(self._usage.ids, [term.id for term in key_terms])
        theirs = self._usage.spread(np.array(others))[columns].sum() / len(others)
        return float(theirs / (sum(term.inside for term in key_terms) or 1))

    def describe(self, members: Sequence[int]) -> Description:
        """A group's names and terms, given the most typical pages first; none unless words set it apart."""
        key_terms, size = self._key_terms(members), len(members)
        marks = sum(_likelihood_ratio(term, size, self._count - size) >= SIGNIFICANT for term in key_terms)
        if marks < LEAST_TERMS:
            return Description([], [])
        inside, outside = self._shares(members)
        (used,) = np.nonzero(inside > outside)
        alone = 1 - outside[used] / inside[used]
        telling = defaultdict(float, zip(self._usage.ids[used].tolist(), alone.tolist(), strict=True))
        read = [self._usage.contents[row] for row in spaced_out(members, PAGES_READ)]
        counts = vocabulary(read)
        found = names(read, counts, key_terms, telling.__getitem__, self._table)
        if not found or restates(found[0], self._parent):
            return Description([], [])
        return Description(found, [word for word, _ in spelled(key_terms, counts)][:EVIDENCE_TERMS])

    def _key_terms(self, members: Sequence[int]) -> list[KeyTerm]:
        return self._usage.key_terms(np.array(members), self._shares(members)[1], KEY_TERMS)

    def _shares(self, members: Sequence[int]) -> tuple[Floats, Floats]:
        """For each term, the share of the group that uses it, and the share of the other pages."""
        spread = self._usage.spread(np.array(members))
        inside, outside = spread / len(members), (self._spread - spread) / max(self._count - len(members), 1)
        return inside.astype(np.float32), outside.astype(np.float32)


def _likelihood_ratio(term: KeyTerm, size: int, others: int) -> float:
    """Dunning's G² for a term being used by a different share of the group than of the others."""
    from nltk.metrics import BigramAssocMeasures  # which takes a second to import

    inside, outside = round(term.inside * size), round(term.outside * others)
    return float(BigramAssocMeasures.likelihood_ratio(inside, (inside + outside, size), size + others))
