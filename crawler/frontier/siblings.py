"""The evidence that links get from being listed together: on one hub, or next to each other in any list."""

from itertools import compress

import numpy as np

from classifier.features.codes import Floats
from classifier.page import Link, Place
from classifier.relevance.evidence import (
    BEST,
    HITS_BESIDE,
    HUB_PRIOR,
    HUB_RATE,
    SEQUEL,
    SOURCES,
    TRIED_BESIDE,
    combined,
)
from crawler.frontier.ledger import Ledger
from crawler.frontier.lists import Hub, Lists
from crawler.frontier.scoring import LinkScorer, Mask, unpack
from crawler.frontier.yields import MOST_ITEMS
from crawler.items import Candidate

START_RATE = 0.1  # of hits on a hub that no link vouches for, beside what its text promises


class Siblings:
    def __init__(self, ledger: Ledger, scorer: LinkScorer, lists: Lists) -> None:
        self._ledger, self._scorer, self._lists = ledger, scorer, lists

    def add_article(self, links: dict[int, Link], candidates: list[Candidate], new: Floats) -> None:
        """Complete the new evidence for an article's open links. Only the order of its menus tells much."""
        if keys := [key for key, link in links.items() if link.place is Place.NAVIGATION]:
            self._add_list(keys, candidates, self._kinds(candidates, new)[1], new)

    def add_hub(
        self,
        source: Candidate,
        relevance: float,
        links: dict[int, Link],
        candidates: list[Candidate],
        new: Floats,
    ) -> int:
        """The same for a hub. Returns how many articles it is the first to tell of."""
        its_links = [links[it.key] for it in candidates]
        new[:, SEQUEL] = is_sequel = np.array([it.is_next for it in its_links])
        is_own, is_article = self._kinds(candidates, new)
        in_content = [
            link.place is Place.LIST or (link.place is Place.PROSE and it.host == source.host)
            for it, link in zip(candidates, its_links, strict=True)
        ]
        is_item = is_sequel | (is_own & in_content)
        prior, expected = self._expected(source, relevance)
        hub = Hub(expected, [it.key for it in compress(candidates, is_item)])
        for in_menu in (False, True):
            keys = [key for key, link in links.items() if (link.place is Place.NAVIGATION) == in_menu]
            self._add_list(keys, candidates, is_article, new, None if in_menu else hub)
        hub.told = hub.rate
        new_items = int((is_article & is_item & (unpack(candidates)[:, SOURCES] == 0)).sum())
        new[is_item, HUB_PRIOR], new[is_item, HUB_RATE], new[is_item, BEST] = prior, hub.rate, hub.rate
        new[is_sequel, SEQUEL] += min(new_items, MOST_ITEMS)
        return new_items

    def note(self, key: int, relevance: float) -> None:
        """Tell an article's siblings what came of it."""
        neighbours, hubs = self._lists.note(key, relevance)
        if neighbours:
            with self._scorer.amending(self._ledger.find(neighbours).values()) as (links, evidence):
                weights = np.array([neighbours[it.key] for it in links])
                evidence[:, HITS_BESIDE] += weights * relevance
                evidence[:, TRIED_BESIDE] += weights
        for hub in hubs:
            with self._scorer.amending(self._ledger.find(hub.keys).values()) as (links, evidence):
                rates = evidence[:, HUB_RATE]  # a higher one than this hub gave is another's
                rates[:] = np.where(rates > hub.told + 1e-4, np.maximum(rates, hub.rate), hub.rate)
            hub.keys, hub.told = [it.key for it in links], hub.rate

    def _kinds(self, candidates: list[Candidate], new: Floats) -> tuple[Mask, Mask]:
        """Which links are the page's own and not its site's, and which of those seem to lead to articles."""
        evidence = combined(unpack(candidates), new)
        is_own = ~self._scorer.are_site_wide(candidates, evidence)
        return is_own, is_own & (self._scorer.outlook(candidates, evidence).hub_chance < 0.5)

    def _expected(self, hub: Candidate, relevance: float) -> tuple[float, float]:
        """The hit rate that was expected of a hub's first page, and of this one."""
        own = unpack([hub])
        if not hub.evidence:
            return (START_RATE + relevance / 2,) * 2
        if own[0, SEQUEL]:
            return float(own[0, HUB_PRIOR]), float(own[0, HUB_RATE])
        return (self._scorer.model.promise(self._scorer.features([hub], own)[0]),) * 2

    def _add_list(
        self,
        keys: list[int],
        candidates: list[Candidate],
        is_article: Mask,
        new: Floats,
        hub: Hub | None = None,
    ) -> None:
        rows = {it.key: row for row, it in compress(enumerate(candidates), is_article.tolist())}
        if keys := [key for key in keys if key in rows or key in self._lists.outcomes]:
            beside = self._lists.add(keys, hub)[[key in rows for key in keys]]
            new[[rows[key] for key in keys if key in rows], HITS_BESIDE : TRIED_BESIDE + 1] = beside
