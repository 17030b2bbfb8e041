"""How well each host and folder has paid off so far."""

from collections.abc import Iterable, Sequence

import numpy as np

from classifier.codes import Floats

TRUST = 4  # pages after which a folder's own record counts as much as its host's, and a host's as the crawl's
MEMORY = 50  # pages after which older ones start to be forgotten
CAPACITY = 200_000  # folders and hosts


class Yields:
    def __init__(self, outcomes: Iterable[tuple[str, float]] = ()) -> None:
        self._records: dict[str, tuple[float, float]] = {}  # pages, and the sum of their relevance
        for url, relevance in outcomes:
            self.note(url, relevance)

    def note(self, url: str, relevance: float) -> None:
        if len(self._records) > CAPACITY:
            self._records = dict(list(self._records.items())[CAPACITY // 2 :])
        folder = _folder(url)
        for key in ("", _origin(folder), folder):
            pages, total = self._records.pop(key, (0, 0))
            kept = min(MEMORY / (pages + 1e-9), 1)
            self._records[key] = pages * kept + 1, total * kept + relevance

    def leads(self, urls: Sequence[str]) -> Floats:
        """By how much each URL's neighbourhood has beaten the crawl's share of hits; 0 where it is new."""
        folders = list(map(_folder, urls))
        usual = self._mean("", 0.5)
        leads = {it: self._mean(it, self._mean(_origin(it), usual)) - usual for it in set(folders)}
        return np.array([leads[folder] for folder in folders], np.float32)

    def _mean(self, key: str, prior: float) -> float:
        pages, total = self._records.get(key, (0, 0))
        return (total + TRUST * prior) / (pages + TRUST)


def _folder(url: str) -> str:
    address = url.partition("?")[0]
    return address[: max(address.rfind("/", 0, -1), address.find("/", 8)) + 1]


def _origin(folder: str) -> str:
    return folder[: folder.find("/", 8)]
