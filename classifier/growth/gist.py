"""How well a name says what some pages are about."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from classifier.features.codes import Floats
from classifier.growth.content import Content
from classifier.sampling import spaced_out
from classifier.tables.encoder import Embedder

PAGES_ENCODED = 12  # of a group; more are steadier, and slower
OPENING = 300  # characters


class Gist:
    """The meaning of the openings of pages, each worked out when it is first asked for."""

    def __init__(self, contents: Sequence[Content], embedder: Embedder) -> None:
        self._contents = contents
        self._vector = cache(lambda text: embedder.embed([text])[0])

    def fits(self, names: Sequence[str], rows: Sequence[int], count: int = PAGES_ENCODED) -> Floats:
        """Similarities, with a row for each name and a column for each of a few of the pages."""
        pages = [self._contents[row] for row in spaced_out(rows, count)]
        openings = [self._vector(f"{page.title}. {page.text[:OPENING]}") for page in pages]
        fits: Floats = np.array([self._vector(name) for name in names]) @ np.array(openings).T
        return fits
