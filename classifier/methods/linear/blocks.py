"""Solving the ridge for any number of examples, a block of them at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from classifier.features.codes import Floats
from classifier.features.ridge import Ridge, gram
from classifier.methods.linear.vectorizer import Block

EXACT = 4_000  # examples solved at once; the time grows with their cube
BLOCK = 1_500  # examples solved at once when there are more
PASSES = 6  # over those blocks; each costs the same and gains less


class Solution(NamedTuple):
    sparse: Floats  # a row for each sparse feature, a column for each category
    dense: Floats
    unseen: Floats  # the scores of the first examples, each by a model that was fitted without it


def spans_of(count: int) -> list[slice]:
    """How to cut up this many examples for `solve`."""
    edges = np.linspace(0, count, 2 if count <= EXACT else count // BLOCK + 2).astype(int).tolist()
    return list(map(slice, edges, edges[1:]))


def solve(parts: Sequence[Block], targets: Floats, penalties: Floats) -> Solution:
    """Fit one block of rows exactly, or several by solving each in turn with the rest held still."""
    spans = spans_of(len(targets))
    ridges = [
        Ridge(gram(rows.sparse) + rows.dense @ rows.dense.T, penalties[span])
        for rows, span in zip(parts, spans, strict=True)
    ]
    sparse, dense = (np.zeros((side.shape[1], targets.shape[1]), np.float32) for side in parts[0])
    duals = np.zeros_like(targets)

    def scores(block: int) -> Floats:
        found: Floats = parts[block].sparse @ sparse + parts[block].dense @ dense
        return found

    def improve(block: int) -> None:
        span = spans[block]
        step = ridges[block].duals(targets[span] - scores(block) - penalties[span, None] * duals[span])
        duals[span] += step
        sparse[:] += parts[block].sparse.T @ step
        dense[:] += parts[block].dense.T @ step

    if len(parts) == 1:
        improve(0)
        return Solution(sparse, dense, ridges[0].held_out(duals, targets))
    order = np.random.default_rng(0).permutation
    for block in np.concatenate([order(range(1, len(parts))) for _ in range(PASSES - 2)]):
        improve(block)
    unseen = scores(0)
    for block in [0, *order(range(1, len(parts))), *order(len(parts))]:
        improve(block)
    return Solution(sparse, dense, unseen)
