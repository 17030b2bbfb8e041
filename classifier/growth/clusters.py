"""Every nested cluster of some points, and the choice among them."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import leaves_list, linkage

from classifier.features.codes import Floats, Rows, unit

NEIGHBOURS = 7  # averaged into each point first: more steady the clusters, and hide smaller ones
GROWTH = 1.5  # how much larger the surroundings are that a cluster is compared with
_CHUNK = 500


class Clusters:
    """An average-linkage tree. Cluster `i` is point `i`, then come the merges, and last is the whole."""

    def __init__(self, points: Floats, smallest: int) -> None:
        count = len(points)
        smooth = _smoothed(points, min(NEIGHBOURS, smallest - 1, count - 1))
        merges = linkage(_distances(smooth), "average")
        self._halves = merges[:, :2].astype(int).tolist()
        self._order = leaves_list(merges)  # in which every cluster is one stretch
        self.sizes = np.concatenate([np.ones(count), merges[:, 3]]).astype(int)
        starts, self._parents = np.argsort(self._order).tolist(), np.full(2 * count - 1, 2 * count - 2)
        for merged, (left, right) in enumerate(self._halves, start=count):
            starts.append(min(starts[left], starts[right]))
            self._parents[left] = self._parents[right] = merged
        self._starts = np.array(starts)
        self.sums = self.totals(points)
        self.eligible = np.flatnonzero(self.sizes >= smallest)

    def members(self, cluster: int) -> Rows:
        start = self._starts[cluster]
        members: Rows = self._order[start : start + self.sizes[cluster]]
        return members

    def totals(self, values: Floats) -> Floats:
        """Given a row for each point, the sum of its points' rows for each cluster."""
        running = np.cumsum(np.vstack([np.zeros_like(values[0]), values[self._order]]), axis=0)
        totals: Floats = running[self._starts + self.sizes] - running[self._starts]
        return totals

    def distinctness(self) -> NDArray[np.float64]:
        """For each eligible cluster, how much more alike its points are than those of its surroundings.

        This is near zero for an arbitrary piece of a subject, and high for the whole subject.
        """
        pairs = np.maximum(self.sizes * (self.sizes - 1), 1)
        cohesion = (np.einsum("ij,ij->i", self.sums, self.sums) - self.sizes) / pairs
        around = self.eligible.copy()
        wanted = np.minimum(GROWTH * self.sizes[around], self.sizes[-1])
        while (small := self.sizes[around] < wanted).any():
            around[small] = self._parents[around[small]]
        gain: NDArray[np.float64] = np.maximum(cohesion[self.eligible] - cohesion[around], 0)
        return gain

    def best(self, gains: NDArray[np.float64]) -> list[int]:
        """Given a gain for each eligible cluster, the disjoint ones that gain most together, best first."""
        own = dict(zip(self.eligible.tolist(), gains.tolist(), strict=True))
        choices: dict[int, list[int]] = {}
        for cluster, gain in own.items():
            halves = self._halves[cluster - len(self._order)]
            parts = [part for half in halves for part in choices.pop(half, [])]
            choices[cluster] = [cluster] if gain > sum(own[part] for part in parts) else parts
        return sorted(choices.get(len(self.sizes) - 1, []), key=lambda cluster: -own[cluster])


def _distances(points: Floats) -> NDArray[np.float64]:
    """Between each point and all later ones. The whole square would take as much memory again."""
    distances, filled = np.empty(len(points) * (len(points) - 1) // 2), 0
    for start in range(0, len(points), _CHUNK):
        for own, row in enumerate(np.maximum(1 - points[start : start + _CHUNK] @ points[start:].T, 0)):
            distances[filled : (filled := filled + len(row) - own - 1)] = row[own + 1 :]
    return distances


def _smoothed(points: Floats, neighbours: int) -> Floats:
    chunks = []
    for start in range(0, len(points), _CHUNK):
        nearest = np.argpartition(-points[start : start + _CHUNK] @ points.T, neighbours, axis=1)
        chunks.append(points[nearest[:, : neighbours + 1]].sum(axis=1))
    return unit(np.vstack(chunks))
