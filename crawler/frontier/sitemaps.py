"""Sitemaps and feeds are hubs that no page shows. They are asked for once a site has paid."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from classifier.page import Link, Place
from classifier.relevance.evidence import COUNT, HUB_PRIOR, HUB_RATE, SEQUEL, WIDTH
from crawler.frontier.intake import Intake, by_key
from crawler.frontier.robots import Robots
from crawler.frontier.scoring import LinkScorer, unpack
from crawler.frontier.yields import MOST_ITEMS
from crawler.items import SITEMAP, Candidate, Visit
from crawler.urls import split_url

PAYING = 3  # on-topic pages of one site
MOST = 1_000  # of the sitemaps that one robots.txt or index names


class Sitemaps:
    def __init__(self, intake: Intake, robots: Robots, scorer: LinkScorer) -> None:
        self._intake, self._robots, self._scorer = intake, robots, scorer
        self._hits: Counter[str] = Counter()  # by origin

    def note_hit(self, visit: Visit) -> None:
        origin = split_url(visit.url)[0]
        self._hits[origin] += 1
        if self._hits[origin] == PAYING:
            rules = self._robots.rules.get(origin)
            self.add(
                visit.candidate, [*filter(None, [visit.feed]), *(rules.sitemaps(origin) if rules else ())]
            )

    def add(self, source: Candidate, urls: Sequence[str]) -> list[Candidate]:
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
