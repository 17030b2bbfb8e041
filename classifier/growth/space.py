"""Pages as unit vectors in which those on one subject lie close together."""

import numpy as np
from scipy.linalg import lu, qr
from scipy.sparse import csr_array

from classifier.features.codes import Floats, Rows, unit
from classifier.features.text import words
from classifier.features.tfidf import column_idf, tfidf_rows
from classifier.growth.terms import Usage
from classifier.tables.embedding import Table

DIMENSIONS = 128  # kept of the words: more tell finer subjects apart, and cost time
MEANING_DIMENSIONS = 64
POWER_STEPS = 3  # of the SVD: more leave less to chance, and cost time
LEAST_SPREAD = 2  # pages that must use a term for it to relate any
MEANING = 0.7  # the embedding's weight beside the words: more helps short texts
EMBEDDED = 1_200  # characters of each page; more cost time
WHOLE_WORDS = 3.5  # letters a token; a table cuts a language that it does not know into smaller pieces


def locate(usage: Usage, rows: Rows, meanings: Floats | None) -> Floats:
    """A vector for each of these pages, spanning the ways in which they differ from one another."""
    by_words = _centred(unit(_principal(_tf_idf(usage.counts[rows]), DIMENSIONS)))
    if meanings is None:
        return by_words
    meaning = _centred(meanings[rows])
    # The embedding has read the host's template too, so it counts less where that is much of the page.
    trust = MEANING * usage.own_share[rows, None] ** 3
    return unit(np.hstack([by_words, trust * _principal(meaning, MEANING_DIMENSIONS)]))


def embed(usage: Usage, table: Table) -> Floats:
    return table.embed(f"{it.title} {it.title} {it.text[:EMBEDDED]}" for it in usage.contents)


def reads(table: Table, usage: Usage) -> bool:
    """Whether the table knows the language of these pages."""
    some = usage.contents[:: len(usage.contents) // 40 + 1]
    text = [word for content in some for word in words(content.text[:200])]
    pieces = [(len(word), len(table.tokens.codes([word]))) for word in text]
    return sum(letters for letters, tokens in pieces if tokens) > WHOLE_WORDS * sum(n for _, n in pieces)


def _tf_idf(counts: csr_array) -> csr_array:
    shared = counts[:, np.bincount(counts.indices, minlength=counts.shape[1]) >= LEAST_SPREAD]
    return tfidf_rows(shared, column_idf(shared))


def _principal(matrix: csr_array | Floats, dimensions: int) -> Floats:
    """The rows along their main directions, by a randomised SVD. scikit-learn's takes a second to import."""
    count = matrix.shape[0]
    basis = np.random.default_rng(0).standard_normal((count, min(dimensions, count)), np.float32)
    for _ in range(POWER_STEPS):
        basis = lu(matrix @ (matrix.T @ basis), permute_l=True)[0]  # the same span as by QR, much sooner
    basis = qr(basis, mode="economic")[0]
    projected = matrix.T @ basis
    variances, directions = np.linalg.eigh(projected.T @ projected)
    reduced: Floats = basis @ directions * np.sqrt(np.maximum(variances, 0))
    return reduced


def _centred(points: Floats) -> Floats:
    return unit(points - points.mean(axis=0))
