"""Describing a group by how it differs from the pages around it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import rel_entr

from classifier.features.codes import Floats, Rows
from classifier.growth.gist import PAGES_ENCODED, Gist
from classifier.growth.naming import KEY_TERMS, PAGES_READ, names, restates
from classifier.growth.terms import KeyTerm, Usage, spelled, vocabulary
from classifier.sampling import spaced_out

SIGNIFICANT = 16  # the log-likelihood ratio of a term that marks a group; chance seldom reaches it
LEAST_TERMS = 4  # that must: pages that merely share a word or a phrase are no subject
EVIDENCE_TERMS = 10
MOST = 0.7  # the share of a group's pages that its name must fit
LEAST_FIT = 0.18  # a word that the pages merely use, such as "rows" or "things", fits them less


class Description(NamedTuple):
    names: list[str]  # best first
    terms: list[str]


class Contrast:
    """The pages that a group is compared with, its own among them: all pages, or its parent's."""

    def __init__(self, usage: Usage, rows: Rows, gist: Gist | None) -> None:
        self._usage, self._count, self._gist = usage, len(rows), gist
        # Every group is set against the first others of one order, so that few pages have to be encoded.
        self._rows = np.random.default_rng(0).permutation(rows)
        self._spread = usage.spread(rows)

    def stands_out(self, members: Sequence[int]) -> bool:
        """Whether words set a group apart from the other pages by more than chance would."""
        return self._are_marks(self._key_terms(members, self._shares(members)[1]), len(members))

    def describe(self, members: Sequence[int], parent: str = "") -> Description:
        """A group's names and terms, given the most typical pages first; none unless words set it apart."""
        inside, outside = self._shares(members)
        if not self._are_marks(key_terms := self._key_terms(members, outside), len(members)):
            return Description([], [])
        (used,) = np.nonzero(inside > outside)
        alone = 1 - outside[used] / inside[used]
        telling = defaultdict(float, zip(self._usage.ids[used].tolist(), alone.tolist(), strict=True))
        read = [self._usage.contents[row] for row in spaced_out(members, PAGES_READ)]
        counts = vocabulary(read)
        found = names(read, counts, key_terms, telling.__getitem__, partial(self._aptness, members))
        if not found or restates(found[0], parent):
            return Description([], [])
        return Description(found, [word for word, _ in spelled(key_terms, counts)][:EVIDENCE_TERMS])

    def _aptness(self, members: Sequence[int], texts: Sequence[str]) -> list[float]:
        """How well each name fits most of the group rather than the others; 0 if it is no name for it."""
        if self._gist is None:
            return [1] * len(texts)
        inside = np.quantile(self._gist.fits(texts, members), 1 - MOST, axis=1)
        others = self._rows[~np.isin(self._rows, members)][:PAGES_ENCODED]
        outside = self._gist.fits(texts, others.tolist()).mean(axis=1)
        is_apt = inside >= np.maximum(LEAST_FIT, outside)
        aptness: list[float] = np.where(is_apt, inside - outside / 2, 0).tolist()
        return aptness

    def _key_terms(self, members: Sequence[int], outside: Floats) -> list[KeyTerm]:
        return self._usage.key_terms(np.array(members), outside, KEY_TERMS)

    def _are_marks(self, terms: Sequence[KeyTerm], size: int) -> bool:
        ratios = (_likelihood_ratio(term, size, self._count - size) for term in terms)
        return sum(ratio >= SIGNIFICANT for ratio in ratios) >= LEAST_TERMS

    def _shares(self, members: Sequence[int]) -> tuple[Floats, Floats]:
        """For each term, the share of the group that uses it, and the share of the other pages."""
        spread = self._usage.spread(np.array(members))
        inside, outside = spread / len(members), (self._spread - spread) / max(self._count - len(members), 1)
        return inside.astype(np.float32), outside.astype(np.float32)


def _likelihood_ratio(term: KeyTerm, size: int, others: int) -> float:
    """Dunning's G² for a term being used by a different share of the group than of the others."""
    inside, outside = round(term.inside * size), round(term.outside * others)
    observed = np.array([[inside, size - inside], [outside, others - outside]])
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    return float(2 * rel_entr(observed, expected).sum())
