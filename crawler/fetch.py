"""Fetching given URLs with a crawl's manners and guards, following redirects but no links."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

from scrapy import Request

from crawler.frontier.queue import Frontier
from crawler.frontier.robots import Inquiry
from crawler.launch import new_process, run_spider
from crawler.scope import Scope
from crawler.spiders.base import FrontierSpider
from crawler.store.database import memory_database
from crawler.store.frontier import DEFERRED, SKIPPED, WAITING, Entry
from crawler.urls import host_of
from crawler.visit import Visit

OnVisit = Callable[[str, Visit], None]


def fetch(
    urls: Iterable[str],
    on_visit: OnVisit,
    *,
    delay: float = 1.0,
    hosts: Collection[str] = (),
    named: Collection[str] | None = None,
    headers: Mapping[str, Mapping[str, str]] | None = None,
    cookies: bool = True,
    contact: str | None = None,
) -> None:
    """Call `on_visit` once for each normalised URL, with the visit that it led to. Works once a process.

    Only `named` hosts, by default those of the URLs, may be private. A URL that was never requested,
    because of robots.txt or its host, has a visit whose entry is in the state "skipped".
    """
    urls = list(dict.fromkeys(urls))
    if not urls:
        return
    with closing(memory_database()) as db:
        frontier = Frontier(db, Scope(hosts, map(host_of, urls) if named is None else named), delay=delay)
        errands = Errands(frontier, urls, on_visit, headers or {})
        process = new_process(COOKIES_ENABLED=cookies)
        run_spider(process, FetchSpider, contact or os.environ.get("WEBGROVE_CONTACT"), errands=errands)
        errands.report_rest()


class Errands:
    """Remembers which of the given URLs each entry stands for."""

    def __init__(
        self, frontier: Frontier, urls: list[str], on_visit: OnVisit, headers: Mapping[str, Mapping[str, str]]
    ) -> None:
        self.frontier, self._on_visit, self._headers = frontier, on_visit, headers
        self._askers: defaultdict[int, list[str]] = defaultdict(list)
        for url in urls:
            self._askers[frontier.intake.add_seed(url).id].append(url)
        frontier.flush()

    def headers(self, entry: Entry) -> Mapping[str, str]:
        """Validators belong to one address, so they do not follow a redirect."""
        askers = self._askers[entry.id]
        return self._headers.get(askers[0], {}) if len(askers) == 1 and not entry.redirects else {}

    def settle(self, visit: Visit) -> None:
        entry = visit.entry
        self.frontier.settle(visit)
        if entry.target_id:
            self._askers[entry.target_id] += self._askers.pop(entry.id, [])
            self.frontier.intake.ask_again(self.frontier.ledger.get(entry.target_id))
        elif entry.state != WAITING:
            reason = None if visit.page else visit.reason or entry.reason
            for url in self._askers.pop(entry.id, []):
                self._on_visit(url, replace(visit, reason=reason))
        self.frontier.flush()

    def report_rest(self) -> None:
        for id, urls in self._askers.items():
            entry = self.frontier.ledger.get(id)
            is_silent = entry.state in (WAITING, DEFERRED)
            reason = entry.reason or ("the host does not answer" if is_silent else SKIPPED)
            for url in urls:
                self._on_visit(url, Visit(entry, entry.url, reason=reason))


class FetchSpider(FrontierSpider):
    name = "fetch"

    def __init__(self, errands: Errands, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._errands, self.frontier = errands, errands.frontier

    def request(self, task: Entry | Inquiry) -> Request:
        request = super().request(task)
        if isinstance(task, Entry):
            request.headers.update(self._errands.headers(task))
        return request

    def visited(self, visit: Visit) -> list[Visit]:
        self._errands.settle(visit)
        return []
