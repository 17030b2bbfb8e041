"""Pages that are alike belong together, so a page's score is part its own and part its nearest neighbours'."""

from typing import NamedTuple, Self

import numpy as np

from classifier.codes import Floats
from classifier.relevance.ridge import Rows

NEIGHBOURS, SHARE = 12, 0.5
SPARSENESS = 4  # references for each neighbour, at least: in a young crawl the nearest are not near


class Neighbours(NamedTuple):
    rows: Rows  # for each page, those of its nearest references

    @classmethod
    def of(cls, similarities: Floats) -> Self:
        count = min(NEIGHBOURS, similarities.shape[1] // SPARSENESS)
        return cls(np.argpartition(-similarities, count, axis=1)[:, :count])

    def smoothed(self, own: Floats, of_references: Floats) -> Floats:
        """Both kinds of scores may have a column for each scorer."""
        each = np.float32(SHARE / NEIGHBOURS)
        scores: Floats = (1 - each * self.rows.shape[1]) * own + each * of_references[self.rows].sum(axis=1)
        return scores
