"""Ridge regression in its dual form, for many small targets over one background."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import inv

from classifier.codes import Floats

Rows = NDArray[np.intp]


class Fit(NamedTuple):
    dual: Floats  # a new page's score is its similarities times these
    held_out: Floats  # each row's score by a fit that has not seen it
    fitted: Floats  # and by this one, for the rows that were weighted anew


class Ridge:
    """The costly inverse is taken once. Each fit corrects it for a few rows, by the Woodbury identity."""

    def __init__(self, similarities: Floats, weights: Floats) -> None:
        self._weights = weights.astype(np.float64)
        system = similarities + np.diag(1 / self._weights)
        self._inverse = inv(system, overwrite_a=True, check_finite=False)

    def fit(self, labels: Floats, rows: Rows, weights: Floats) -> Fit:
        """Fit the labels, with these rows at these weights in place of their usual ones."""
        columns = self._inverse[:, rows]
        change = 1 / self._weights[rows] - 1 / weights
        correction = columns @ np.linalg.solve(
            np.eye(len(rows)) - change[:, None] * columns[rows], np.diag(change)
        )
        (known,) = labels.nonzero()
        dual = labels[known] @ self._inverse[known] + correction @ (labels @ columns)
        diagonal = self._inverse.diagonal() + (correction * columns).sum(axis=1)
        parts = dual, labels - dual / diagonal, labels[rows] - dual[rows] / weights
        return Fit(*(part.astype(np.float32) for part in parts))
