"""How well each host, folder and family of file names has paid off so far."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np
from cachetools import FIFOCache

from classifier.features.codes import Floats

TRUST = 2  # pages after which a neighbourhood's own record counts as much as that of the one around it
LUCK = 1.0  # standard errors of a record that are put down to chance
MEMORY = 50  # pages after which older ones start to be forgotten
CAPACITY = 200_000  # neighbourhoods

# The origin, the folder, and the first word of the name: http://example.org /docs/ sql
_NEIGHBOURHOODS = re.compile(r"(([^/]*//[^/]*)(?:/[^/?]*(?=/[^?]))*/?)[^\W\d_]*")


class Yields:
    def __init__(self, outcomes: Iterable[tuple[str, float]] = ()) -> None:
        self._records: FIFOCache[str, tuple[float, float]] = FIFOCache(CAPACITY)  # pages, and their relevance
        for url, relevance in outcomes:
            self.note(url, relevance)

    def note(self, url: str, relevance: float) -> None:
        for key in {"", *_neighbourhoods(url)}:
            pages, total = self._records.get(key, (0, 0))
            kept = min(MEMORY / (pages + 1e-9), 1)
            self._records[key] = pages * kept + 1, total * kept + relevance

    def leads(self, urls: Sequence[str]) -> Floats:
        """The log odds by which each URL's neighbourhood has beaten the whole crawl; 0 where it is new."""
        pages, total = self._records.get("", (0, 0))
        usual = (total + TRUST) / (pages + 2 * TRUST)
        known = [tuple(filter(self._records.__contains__, _neighbourhoods(url))) for url in urls]
        leads = {keys: _log_odds(self._expected(keys, usual)) - _log_odds(usual) for keys in set(known)}
        return np.array([leads[keys] for keys in known], np.float32)

    def _expected(self, keys: Iterable[str], around: float) -> float:
        for key in keys:
            pages, total = self._records[key]
            surplus = total - pages * around
            chance = LUCK * math.sqrt(pages * around * (1 - around))
            around += math.copysign(max(abs(surplus) - chance, 0), surplus) / (pages + TRUST)
        return around


def _neighbourhoods(url: str) -> tuple[str, ...]:
    """From the widest to the narrowest."""
    found = _NEIGHBOURHOODS.match(url)
    return (found[2], found[1], found[0] + "*") if found else ()


def _log_odds(share: float) -> float:
    return math.log((share + 0.02) / (1.02 - share))
