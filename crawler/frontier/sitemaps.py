"""Sitemaps and feeds are hubs that no page shows. They are asked for once a site has paid."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from classifier.extract import MAX_LINKS
from classifier.page import Link, Place
from classifier.relevance.evidence import (
    COUNT,
    HUB_PRIOR,
    HUB_RATE,
    LISTED,
    MENU_WEIGHT,
    SEQUEL,
    SOURCES,
    WIDTH,
    Source,
    gather,
)
from crawler.frontier.intake import Intake, by_key
from crawler.frontier.robots import Robots
from crawler.frontier.scoring import LinkScorer, unpack
from crawler.frontier.yields import MOST_ITEMS, Yields
from crawler.items import SITEMAP, Candidate, Visit
from crawler.urls import split_url

PAYING = 3  # on-topic pages of one site
MOST = 20  # of the sitemaps that one robots.txt or index names
PROMISING = 0.1  # the score from which a link makes its sitemap worth its request


class Sitemaps:
    def __init__(self, intake: Intake, robots: Robots, yields: Yields, scorer: LinkScorer) -> None:
        self._intake, self._robots, self._yields, self._scorer = intake, robots, yields, scorer
        self._hits: Counter[str] = Counter()  # by origin

    def note_hit(self, visit: Visit) -> None:
        origin = split_url(visit.url)[0]
        self._hits[origin] += 1
        if self._hits[origin] == PAYING:
            rules = self._robots.rules.get(origin)
            self._add(
                visit.candidate, [*filter(None, [visit.feed]), *(rules.sitemaps(origin) if rules else ())]
            )

    def follow(self, visit: Visit) -> list[Candidate]:
        """A sitemap vouches for nothing, so its links stand on their names, and remain news on a hub."""
        source, scorer = visit.candidate, self._scorer
        if visit.is_index:
            return self._add(source, [link.url for link in visit.listing])
        links = by_key(visit.listing[:MAX_LINKS])
        if candidates := [it for it in self._intake.add_links(source, links) if not it.evidence]:
            its_links = [links[it.key] for it in candidates]
            new = gather(its_links, Source(0, nearness=0, trail=1, is_hub=True), scorer.profile)
            new[:, SOURCES] = 0
            new[:, [COUNT, LISTED]] = MENU_WEIGHT
            scorer.add(source, candidates, its_links, new)
        self._yields.note_hub(visit.url, True, sum(it.score >= PROMISING for it in candidates))
        return candidates

    def _add(self, source: Candidate, urls: Sequence[str]) -> list[Candidate]:
        """Each is valued as one more page of a series that is as good as its host, and wholly new."""
        links = by_key(Link(url, SITEMAP, place=Place.NAVIGATION) for url in urls[:MOST])
        if not (candidates := self._intake.add_links(source, links)):
            return []
        for candidate in candidates:
            candidate.anchor, candidate.parent_id = SITEMAP, source.id
        new = np.zeros((len(candidates), WIDTH), np.float32)
        new[:, HUB_PRIOR] = new[:, HUB_RATE] = self._scorer.outlook(candidates, unpack(candidates)).host_rate
        new[:, COUNT], new[:, SEQUEL] = 1, MOST_ITEMS
        self._scorer.add(source, candidates, [links[it.key] for it in candidates], new)
        return candidates
