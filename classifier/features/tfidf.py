"""TF-IDF: repeats count less and less, rare terms count more, and length counts for nothing."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from classifier.features.codes import Floats, Rows


def inverse_frequency(frequencies: ArrayLike, documents: int) -> Floats:
    """The IDF of terms that so many of the documents have. It is at least one."""
    idf: Floats = (1 + np.log(documents + 1) - np.log1p(frequencies)).astype(np.float32)
    return idf


def column_idf(counts: csr_array) -> Floats:
    return inverse_frequency(np.bincount(counts.indices, minlength=counts.shape[1]), counts.shape[0])


def tfidf(counts: Floats, idf: Floats, vectors: Rows, shares: Floats) -> Floats:
    """The weight of each count. `vectors` says whose it is, and `shares` are their squared lengths."""
    values = np.log1p(counts) * idf
    lengths = np.bincount(vectors, values * values, len(shares))
    weights: Floats = values * np.sqrt(shares / (lengths + 1e-12)).astype(np.float32)[vectors]
    return weights


def tfidf_rows(counts: csr_array, idf: Floats, shares: Floats | None = None) -> csr_array:
    """The same for a matrix, whose rows get a length of one unless they have `shares`."""
    shares = np.ones(counts.shape[0], np.float32) if shares is None else shares
    rows = np.repeat(np.arange(len(shares)), np.diff(counts.indptr))
    weights = tfidf(counts.data, idf[counts.indices], rows, shares)
    return csr_array((weights, counts.indices.copy(), counts.indptr), counts.shape)
