"""Pages as rows of numbers: TF-IDF in each sparse view, beside the dense vectors."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from classifier.features.codes import Floats, Ids
from classifier.features.terms import Bag
from classifier.features.tfidf import inverse_frequency, tfidf
from classifier.features.vocabulary import document_frequencies, locate, mix
from classifier.methods.linear.views import VIEW_MASK, View

MAX_FEATURES = 1_000_000  # the rarest go first
CHUNK = 2_000  # pages whose features are sorted at once


class Block(NamedTuple):
    sparse: csr_array
    dense: Floats


class Vectorizer(NamedTuple):
    ids: Ids
    idf: Floats
    rarest: float  # the IDF of an unknown feature, which has no column but still makes its page longer

    @classmethod
    def of(cls, bags: Sequence[Bag]) -> Self:
        counted = document_frequencies(bags[:CHUNK])
        for start in range(CHUNK, len(bags), CHUNK):
            counted = _commonest(mix([counted, document_frequencies(bags[start : start + CHUNK])], [1, 1]), 4)
        ids, counts = _commonest(counted)
        return cls(ids, inverse_frequency(counts, len(bags)), float(inverse_frequency(0, len(bags))))

    def sparse(self, bags: Sequence[Bag], shares: Floats) -> csr_array:
        """A row for each bag, in which each view's squared length is its share."""
        ids = np.concatenate([bag.ids for bag in bags])
        sizes = [len(bag.ids) for bag in bags]
        places, known = locate(self.ids, ids)
        kept = np.flatnonzero(known)
        idf = np.full(len(ids), self.rarest, np.float32)
        idf[kept] = self.idf[places[kept]]
        views = np.repeat(np.arange(len(bags)) * len(View), sizes) + (ids & VIEW_MASK)
        values = tfidf(np.concatenate([bag.counts for bag in bags]), idf, views, np.tile(shares, len(bags)))
        offsets = np.searchsorted(kept, np.cumsum([0, *sizes])).astype(np.int32)
        parts = values[kept], places[kept].astype(np.int32), offsets
        return csr_array(parts, (len(bags), len(self.ids)))


def _commonest(frequencies: Bag, slack: int = 1) -> Bag:
    if len(frequencies.ids) <= slack * MAX_FEATURES:
        return frequencies
    kept = frequencies.counts > np.sort(frequencies.counts)[-slack * MAX_FEATURES]
    return Bag(frequencies.ids[kept], frequencies.counts[kept])
