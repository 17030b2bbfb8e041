"""Ridge regression in its dual form, with a score for each row by a fit that has not seen it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import get_lapack_funcs
from scipy.sparse import csr_array

from classifier.features.codes import Floats, Rows

CROWDED = 1 / 25  # a column that more of the rows have is faster to multiply as a dense one


class Fit(NamedTuple):
    dual: Floats  # a new page's score is its similarities times these
    held_out: Floats  # each row's score by a fit that has not seen it
    fitted: Floats  # and by this one, for the rows that were weighted anew


def gram(rows: csr_array) -> Floats:
    """The inner products of all rows."""
    crowded = np.bincount(rows.indices, minlength=rows.shape[1]) > max(CROWDED * rows.shape[0], 10)
    dense, sparse = rows[:, crowded].toarray(), rows[:, ~crowded]
    products: Floats = dense @ dense.T + (sparse @ sparse.T).toarray()
    return products


class Ridge:
    """The costly inverse is taken once, as exactly as the penalties are given, and serves many targets."""

    def __init__(self, kernel: Floats, penalties: NDArray[np.floating]) -> None:
        """A row's penalty is the inverse of its weight."""
        # LAPACK works in place on a matrix in Fortran's order, which a symmetric one has when transposed.
        system = kernel.astype(np.result_type(kernel, penalties), order="C").T
        system[np.diag_indices(len(system))] += penalties
        factorise, invert = get_lapack_funcs(("potrf", "potri"), [system])
        lower, _ = invert(factorise(system, lower=True, overwrite_a=True)[0], lower=True, overwrite_c=True)
        self.inverse: Floats = np.add(lower, lower.T, order="C")
        np.fill_diagonal(self.inverse, lower.diagonal())
        self._penalties = penalties

    def duals(self, targets: Floats) -> Floats:
        return (self.inverse @ targets).astype(np.float32, copy=False)

    def held_out(self, duals: Floats, targets: Floats) -> Floats:
        """What each row would score had it been left out. Both have a column for each target."""
        return targets - duals / self.inverse.diagonal()[:, None]

    def reweighted(self, labels: Floats, rows: Rows, weights: Floats) -> Fit:
        """Fit one target with these rows at other weights, by the Woodbury identity."""
        columns, change = self.inverse[:, rows], self._penalties[rows] - 1 / weights
        correction = columns @ np.linalg.solve(
            np.eye(len(rows)) - change[:, None] * columns[rows], np.diag(change)
        )
        (known,) = labels.nonzero()
        dual = labels[known] @ self.inverse[known] + correction @ (labels @ columns)
        diagonal = self.inverse.diagonal() + (correction * columns).sum(axis=1)
        parts = dual, labels - dual / diagonal, labels[rows] - dual[rows] / weights
        return Fit(*(part.astype(np.float32) for part in parts))
