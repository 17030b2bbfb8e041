"""Pages that are listed together tend to be on topic together: next to each other, or on one hub."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from cachetools import FIFOCache

from classifier.features.codes import Floats

NEIGHBOURS = 1, 0.7, 0.5, 0.35  # how much an outcome says of the links one, two, … places away
TRUST = 4  # items after which a hub's own record counts as much as what was expected of it
CHANGE = 0.1  # in a hub's hit rate, that is worth passing on to its links
LISTS = 6  # that are followed for one link, since a sidebar is the same list again and again
CAPACITY = 50_000  # links, and outcomes

_KERNEL = np.array([*NEIGHBOURS[::-1], 0, *NEIGHBOURS], np.float32)


@dataclass(slots=True, eq=False)
class Hub:
    expected: float  # hit rate, before any of its items is known
    keys: list[int]  # of the open links that it vouches for
    told: float = 0.0  # the hit rate that they were given
    hits: float = 0.0
    tried: int = 0

    @property
    def rate(self) -> float:
        return (self.hits + TRUST * self.expected) / (self.tried + TRUST)


class _Place(NamedTuple):
    keys: Sequence[int]
    position: int
    hub: Hub | None


class Lists:
    """URLs are known here by their keys."""

    def __init__(self, outcomes: Iterable[tuple[int, float]] = ()) -> None:
        self.outcomes: FIFOCache[int, float] = FIFOCache(CAPACITY)  # the relevance of fetched articles
        self.outcomes.update(outcomes)
        self._places: FIFOCache[int, list[_Place]] = FIFOCache(CAPACITY)  # of open links

    def add(self, keys: Sequence[int], hub: Hub | None = None) -> Floats:
        """Follow a list of articles. Returns for each the relevance and number of its fetched neighbours."""
        seen, is_followed = np.zeros((2, len(keys) + len(_KERNEL)), np.float32), np.zeros(len(keys), bool)
        for position, key in enumerate(keys):
            if key in self.outcomes:
                seen[:, position] = self.outcomes[key], 1
            elif len(places := self._places.setdefault(key, [])) < LISTS:
                places.append(_Place(keys, position, hub))
                is_followed[position] = True
        if hub:
            hub.hits, hub.tried = seen.sum(axis=1).tolist()
        beside: Floats = (
            np.array([np.convolve(it, _KERNEL, "same")[: len(keys)] for it in seen]) * is_followed
        )
        return beside.T

    def note(self, key: int, relevance: float) -> tuple[dict[int, float], list[Hub]]:
        """Returns how much an outcome says of each neighbour, and the hubs whose links should hear of it."""
        self.outcomes[key] = relevance
        neighbours: dict[int, float] = defaultdict(float)
        hubs = []
        for keys, position, hub in self._places.pop(key, ()):
            for distance, weight in enumerate(NEIGHBOURS, start=1):
                for other in (position - distance, position + distance):
                    if 0 <= other < len(keys) and keys[other] in self._places:
                        neighbours[keys[other]] += weight
            if hub:
                hub.hits += relevance
                hub.tried += 1
                if abs(hub.rate - hub.told) >= CHANGE:
                    hubs.append(hub)
        return neighbours, hubs
