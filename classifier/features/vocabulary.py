"""From bags of terms to the rows of a matrix, and from terms back to words."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.features.codes import Codebook, Floats, Ids
from classifier.features.terms import TERMS, Bag, bag, spellings, summed
from classifier.page import DEFAULT_WEIGHTS, Page, Section

NO_IDS: Ids = np.zeros(0, np.uint32)
_ODD = np.uint32(0x9E3779B1)


def tally(ids: Ids) -> Bag:
    distinct, counts = np.unique(ids, return_counts=True)
    return Bag(distinct, counts.astype(np.float32))


def mix(bags: Sequence[Bag], weights: Sequence[float]) -> Bag:
    """The weighted sum of some bags."""
    values = np.concatenate([[], *(bag.counts * weight for bag, weight in zip(bags, weights, strict=True))])
    return summed(np.concatenate([NO_IDS, *(bag.ids for bag in bags)]), values)


def locate(vocabulary: Ids, ids: Ids) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Where each id stands in a sorted vocabulary, and whether it is there at all."""
    if not len(vocabulary):
        return np.zeros(len(ids), np.intp), np.zeros(len(ids), bool)
    places = np.minimum(np.searchsorted(vocabulary, ids), len(vocabulary) - 1)
    return places, vocabulary[places] == ids


def look_up(bag: Bag, ids: Ids) -> Floats:
    """The bag's value for each id, and zero for those that it lacks."""
    places, known = locate(bag.ids, ids)
    values = np.zeros(len(ids), np.float32)
    values[known] = bag.counts[places[known]]
    return values


def document_frequencies(bags: Sequence[Bag]) -> Bag:
    return tally(np.concatenate([NO_IDS, *(bag.ids for bag in bags)]))


def matrix(bags: Sequence[Bag], vocabulary: Ids) -> csr_array:
    """A row for each bag and a column for each term of the vocabulary. Other terms are left out."""
    places, known = locate(vocabulary, np.concatenate([bag.ids for bag in bags]))
    counts = np.concatenate([bag.counts for bag in bags])
    offsets = np.searchsorted(np.flatnonzero(known), np.cumsum([0, *(len(bag.ids) for bag in bags)]))
    parts = counts[known], places[known].astype(np.int32), offsets.astype(np.int32)
    return csr_array(parts, (len(bags), len(vocabulary)))


def section_bag(page: Page, sections: Sequence[Section], weights: Mapping[Section, float]) -> Bag:
    """The terms of some sections, each occurrence counting one unless the user has changed its weight."""
    ids, counts = bag(page, {it: weights.get(it, 0) / DEFAULT_WEIGHTS[it] for it in sections})
    return Bag(ids[counts > 0], counts[counts > 0])


def contrast(columns: Sequence[int], count: int) -> Floats:
    """What to multiply a row of weights by, to see how far these columns stand above the mean."""
    chosen = np.isin(np.arange(count), columns)
    factors: Floats = (chosen / chosen.sum() - 1 / count).astype(np.float32)
    return factors


def by_word(page: Page, ids: Ids, weights: Floats, codebook: Codebook = TERMS) -> dict[str, float]:
    """Each term's weights together, under the page's commonest spelling of it."""
    words = spellings([page], codebook)
    totals: dict[str, float] = {}
    for id, weight in zip(ids.tolist(), weights.tolist(), strict=True):
        if word := words.get(id):
            totals[word] = totals.get(word, 0) + weight
    return totals


def joined(first: Ids, second: Ids) -> Ids:
    """The ids of the phrases made of a term from each."""
    return first * _ODD + second
