"""What each kind of URL on each host has turned out to be, and how well it has paid."""

import re
from collections import Counter, OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from classifier.extract.listings import is_archive, is_front_page
from classifier.relevance.links import Outlook
from crawler.urls import split_url

TRUST = 3  # articles after which a group's own record counts as much as that of the one around it
MEMORY = 50  # articles after which older ones start to be forgotten
HUB_MEMORY = 4  # and hubs, which soon run out of new items
STRANGER = 0.3  # of the crawl's hit rate, that is expected of a new host
NEW_ITEMS, MOST_ITEMS = 6, 50  # expected of a new host's hubs; and the most that counts
HUB_CHANCES = 0.05, 0.9  # before any visit: of a URL that does not look like a hub's, and of one that does
CAPACITY = 200_000  # groups

# The origin, the folder, and the first word of the name: http://example.org /docs/ sql
_PARTS = re.compile(r"([^/]*//[^/]*)((?:/[^/?]*(?=/[^?]))*/?)([^\W\d_]*)")
_STEP = re.compile(r"(?<=/)(?:(\d{1,8})(?![^/])|[^/]+)")
_VALUE = re.compile(r"=[^&]*")


@dataclass(slots=True)
class _Mean:
    """A mean that forgets, and that leans on a prior while it has seen little."""

    count: float = 0.0
    total: float = 0.0

    def add(self, value: float, memory: int) -> None:
        kept = min(memory / (self.count + 1e-9), 1)
        self.count, self.total = self.count * kept + 1, self.total * kept + value

    def given(self, prior: float, trust: float) -> float:
        return (self.total + trust * prior) / (self.count + trust)


class _Record(NamedTuple):
    relevance: _Mean  # of its articles
    hubs: _Mean  # among its pages
    new_items: _Mean  # of those


class Yields:
    def __init__(self, outcomes: Iterable[tuple[str, float, bool]] = ()) -> None:
        """Each outcome is a URL, its relevance, and whether it is a hub."""
        self.host_pages: Counter[str] = Counter()  # by origin
        self._records: OrderedDict[str, _Record] = OrderedDict()  # oldest first; asked about every link
        self._usual = _Mean()
        for url, relevance, is_hub in outcomes:
            if is_hub:
                self.note_hub(url, False, NEW_ITEMS)
            else:
                self.note_article(url, False, relevance)

    def note_article(self, url: str, hinted: bool, relevance: float) -> None:
        """`hinted` says that the links to it suggested a hub."""
        self._usual.add(relevance, 10 * MEMORY)
        for record in self._visited(url, hinted):
            record.relevance.add(relevance, MEMORY)
            record.hubs.add(0, MEMORY)

    def note_hub(self, url: str, hinted: bool, new_items: int) -> None:
        for record in self._visited(url, hinted):
            record.hubs.add(1, MEMORY)
            record.new_items.add(min(new_items, MOST_ITEMS), HUB_MEMORY)

    def pages_on_host(self, urls: Iterable[str]) -> list[int]:
        return [self.host_pages.get(split_url(url)[0], 0) for url in urls]

    def outlook(self, urls: Sequence[str], hints: Iterable[bool]) -> Outlook:
        has = self._records.__contains__
        known = [(looks, tuple(filter(has, keys))) for looks, keys in map(_groups, urls, hints)]
        rows = {groups: self._expected(*groups) for groups in set(known)}
        return Outlook(*np.array([rows[groups] for groups in known], np.float32).reshape(-1, 6).T)

    def _expected(self, looks_like_hub: bool, keys: Sequence[str]) -> tuple[float, ...]:
        usual = self._usual.given(0.5, 4)
        if not keys:
            return 0, usual, STRANGER * usual, STRANGER * usual, HUB_CHANCES[looks_like_hub], NEW_ITEMS
        host, *groups = map(self._records.__getitem__, keys)
        rate = host_rate = host.relevance.given(STRANGER * usual, TRUST)
        hub_chance, new_items = HUB_CHANCES[looks_like_hub], host.new_items.given(NEW_ITEMS, 1)
        for group in groups:
            rate = group.relevance.given(rate, TRUST)
            hub_chance, new_items = group.hubs.given(hub_chance, 2), group.new_items.given(new_items, 2)
        return self.host_pages[keys[0]], usual, host_rate, rate, hub_chance, new_items

    def _visited(self, url: str, hinted: bool) -> list[_Record]:
        keys = _groups(url, hinted)[1]
        self.host_pages[keys[0]] += 1
        while len(self._records) > CAPACITY:
            self._records.popitem(last=False)
        return [self._records.setdefault(key, _Record(_Mean(), _Mean(), _Mean())) for key in keys]


@lru_cache(maxsize=20_000)
def _groups(url: str, hinted: bool) -> tuple[bool, tuple[str, ...]]:
    """Whether a URL looks like a hub's, and its host, shape, folder and family of names, widest first."""
    if not (parts := _PARTS.match(url)):
        return False, (url,)
    origin, folder, word = parts.groups()
    path, _, query = url[len(origin) :].partition("?")
    top = path[: path.find("/", 1)] if folder[1:2].isalpha() else ""
    steps = _STEP.sub(lambda step: "9" if step[1] else "*", path[len(top) :].rstrip("/"))
    looks_like_hub = hinted or is_archive(url) or is_front_page(url)
    shape = f"{origin} {looks_like_hub:d}{top}{steps}?{_VALUE.sub('', query)[:40]}"
    return looks_like_hub, (origin, shape, f"{shape} {folder}", f"{shape} {folder} {word}")
