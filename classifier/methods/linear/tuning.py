"""Choosing how much each view counts, by how well the examples then predict one another."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from classifier.features.codes import Floats
from classifier.features.ridge import Ridge, gram
from classifier.features.terms import Bag
from classifier.methods.linear.task import Task
from classifier.methods.linear.vectorizer import Vectorizer
from classifier.methods.linear.views import MEANINGS, VIEW_MASK, View

SPREAD = 0.9  # of a share's logarithm around the usual one; more follows chance in a few examples
STEPS = 12  # each inverts a matrix


def tuned_shares(bags: Sequence[Bag], meanings: Floats, task: Task, usual: Floats) -> Floats:
    """The shares that minimise the leave-one-out log loss. Their sum sets the regularisation too."""
    kernels = _kernels(bags, meanings)
    count = len(bags)

    def objective(departures: Floats) -> tuple[float, Floats]:
        shares = (usual * np.exp(SPREAD * departures)).astype(np.float32)
        ridge = Ridge((shares @ kernels).reshape(count, count), task.penalties)
        duals, inverted, diagonal = (
            ridge.duals(task.targets),
            ridge.inverse,
            ridge.inverse.diagonal()[:, None],
        )
        *_, loss, slopes = task.calibrate(ridge.held_out(duals, task.targets))
        # The chain rule through `held_out`, given that d(inverted) = -inverted @ d(kernel) @ inverted.
        by_diagonal = (slopes * duals / diagonal**2).sum(axis=1)
        by_kernel = inverted @ (slopes / diagonal) @ duals.T - (inverted * by_diagonal) @ inverted
        gradient = SPREAD * shares * (kernels @ by_kernel.ravel()) + departures
        return float(loss + departures @ departures / 2) / scale, gradient / scale

    scale = 1 + count / 100
    start, limits = np.zeros(len(usual)), {"maxfun": STEPS, "ftol": 1e-4}
    found = minimize(
        objective, start, jac=True, method="L-BFGS-B", bounds=[(-4, 4)] * len(usual), options=limits
    )
    shares: Floats = (usual * np.exp(SPREAD * found.x)).astype(np.float32)
    return shares


def _kernels(bags: Sequence[Bag], meanings: Floats) -> Floats:
    """For each view, the likeness of every pair of pages, flattened."""
    vectorizer = Vectorizer.of(bags)
    columns = vectorizer.sparse(bags, np.ones(len(View), np.float32)).tocsc()
    kernels = [
        gram(columns[:, vectorizer.ids & VIEW_MASK == view].tocsr()) for view in View if view not in MEANINGS
    ]
    kernels += [vectors @ vectors.T for vectors in meanings.swapaxes(0, 1)]
    return np.stack(kernels).reshape(len(View), -1)
