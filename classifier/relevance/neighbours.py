"""Alike pages belong together, so a page's score is part its own and part its nearest neighbours'."""

from typing import NamedTuple, Self

import numpy as np

from classifier.features.codes import Floats, Rows

NEIGHBOURS, SHARE = 12, 0.5
SPARSENESS = 4  # references for each neighbour, at least: in a young crawl the nearest are not near
REACH = 0.6  # of a reference's radius, below which it counts less and less as a neighbour


class Neighbours(NamedTuple):
    """A row for each page."""

    rows: Rows  # of its nearest references
    weights: Floats

    @classmethod
    def of(cls, similarities: Floats, radii: Floats) -> Self:
        """A page that is like no other has nearest ones too, but they are far nearer to each other."""
        rows, closeness = _nearest(similarities)
        return cls(rows, np.clip(closeness / (REACH * radii[rows]), 0, 1) * np.float32(SHARE / NEIGHBOURS))

    def smoothed(self, own: Floats, of_references: Floats) -> Floats:
        """Both kinds of scores may have a column for each scorer."""
        borrowed = np.einsum("pn,pn...->p...", self.weights, of_references[self.rows])
        scores: Floats = (1 - SHARE * self.rows.shape[1] / NEIGHBOURS) * own + borrowed
        return scores


def radii_of(similarities: Floats) -> Floats:
    """How similar each reference is to the last of its own neighbours."""
    radii: Floats = np.maximum(_nearest(similarities)[1].min(axis=1, initial=1), 1e-6)
    return radii


def _nearest(similarities: Floats) -> tuple[Rows, Floats]:
    count = min(NEIGHBOURS, similarities.shape[1] // SPARSENESS)
    rows = np.argpartition(-similarities, count, axis=1)[:, :count]
    return rows, np.take_along_axis(similarities, rows, axis=1)
