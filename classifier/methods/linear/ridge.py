"""Ridge regression in its dual form, with a score for examples that it has not seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_array

from classifier.codes import Floats
from classifier.methods.linear.space import Rows

EXACT = 4_000  # examples solved at once; the time grows with their cube
BLOCK = 1_500  # examples solved at once when there are more
PASSES = 6  # over those blocks; each costs the same and gains less
CROWDED = 1 / 25  # a column that more of the rows have is faster to multiply as a dense one


class Solution(NamedTuple):
    sparse: Floats  # a row for each sparse feature, a column for each category
    dense: Floats
    unseen: Floats  # the scores of the first examples, each by a model that was fitted without it


def gram(rows: csr_array) -> Floats:
    """The inner products of all rows."""
    crowded = np.bincount(rows.indices, minlength=rows.shape[1]) > max(CROWDED * rows.shape[0], 10)
    dense, sparse = rows[:, crowded].toarray(), rows[:, ~crowded]
    products: Floats = dense @ dense.T + (sparse @ sparse.T).toarray()
    return products


def inverse(kernel: Floats, penalties: Floats) -> Floats:
    factor, _ = lapack.spotrf(kernel + np.diag(penalties), lower=True)
    lower, _ = lapack.spotri(factor, lower=True)
    whole: Floats = lower + np.tril(lower, -1).T
    return whole


def left_out(inverted: Floats, duals: Floats, targets: Floats) -> Floats:
    """What each example would score had it been left out, without fitting again."""
    return targets - duals / np.diag(inverted)[:, None]


def blocks(count: int) -> list[slice]:
    """How to cut up this many examples for `solve`."""
    edges = np.linspace(0, count, 2 if count <= EXACT else count // BLOCK + 2).astype(int).tolist()
    return list(map(slice, edges, edges[1:]))


def solve(parts: Sequence[Rows], targets: Floats, penalties: Floats) -> Solution:
    """Fit one block of rows exactly, or several by solving each in turn with the rest held still."""
    spans = blocks(len(targets))
    inverses = [
        inverse(gram(rows.sparse) + rows.dense @ rows.dense.T, penalties[span])
        for rows, span in zip(parts, spans, strict=True)
    ]
    sparse, dense = (np.zeros((side.shape[1], targets.shape[1]), np.float32) for side in parts[0])
    duals = np.zeros_like(targets)

    def scores(block: int) -> Floats:
        found: Floats = parts[block].sparse @ sparse + parts[block].dense @ dense
        return found

    def improve(block: int) -> None:
        span = spans[block]
        step = inverses[block] @ (targets[span] - scores(block) - penalties[span, None] * duals[span])
        duals[span] += step
        sparse[:] += parts[block].sparse.T @ step
        dense[:] += parts[block].dense.T @ step

    if len(parts) == 1:
        improve(0)
        return Solution(sparse, dense, left_out(inverses[0], duals, targets))
    order = np.random.default_rng(0).permutation
    for block in np.concatenate([order(range(1, len(parts))) for _ in range(PASSES - 2)]):
        improve(block)
    unseen = scores(0)
    for block in [0, *order(range(1, len(parts))), *order(len(parts))]:
        improve(block)
    return Solution(sparse, dense, unseen)
