"""What a crawl shows of each site, and the ranking that needs no labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from classifier.features.codes import Floats

TOP_PAGES = 30  # of a topic; the paper's


class SitePage(NamedTuple):
    site: str
    is_secure: bool
    relevance: float
    topic: int | None  # None unless it is listed
    probability: float  # of that topic


@dataclass(slots=True)
class Site:
    name: str
    topics: Counter[int] = field(default_factory=Counter)  # its listed pages in each
    leads: set[int] = field(default_factory=set)  # the topics in whose top pages it appears
    is_secure: bool = False
    relevance: float = 0  # the mean over all its pages, listed or not
    breadth: float = 0
    suggestions: Counter[str] = field(default_factory=Counter)  # how many of its pages each one led to

    @property
    def pages(self) -> int:
        return self.topics.total()

    @property
    def merit(self) -> float:
        """From 0 to 1."""
        return self.breadth * self.relevance


def survey(
    pages: Sequence[SitePage], similarities: Floats, suggestions: Mapping[str, Counter[str]]
) -> list[Site]:
    """The sites that have a listed page, by merit."""
    by_site, by_topic = defaultdict(list), defaultdict(list)
    for page in pages:
        by_site[page.site].append(page)
        if page.topic is not None:
            by_topic[page.topic].append(page)
    sites: dict[str, Site] = {}
    for topic, members in by_topic.items():
        for rank, page in enumerate(sorted(members, key=lambda page: -page.probability)):
            site = sites.setdefault(page.site, Site(page.site))
            site.topics[topic] += 1
            if rank < TOP_PAGES:
                site.leads.add(topic)
    whole = _variety(by_topic, similarities)
    for name, site in sites.items():
        site.is_secure = 2 * sum(page.is_secure for page in by_site[name]) >= len(by_site[name])
        site.relevance = float(np.mean([page.relevance for page in by_site[name]]))
        site.breadth = min(_variety(site.leads, similarities) / whole, 1)
        site.suggestions = suggestions.get(name, Counter())
    return sorted(sites.values(), key=lambda site: (-site.merit, -site.pages, site.name))


def _variety(topics: Iterable[int], similarities: Floats) -> float:
    """A count of topics in which alike ones share a vote, since a large narrow site is split over many."""
    places = np.fromiter(topics, int)
    return float((1 / similarities[np.ix_(places, places)].sum(axis=1)).sum())
