"""Fetching given URLs with a crawl's manners and guards, following redirects but no links."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import Any

from scrapy import Request

from crawler.engine.reactor import TICK, new_crawler, running
from crawler.engine.starting import checked_contact
from crawler.frontier import Frontier
from crawler.frontier.robots import RobotsRequest
from crawler.frontier.scope import Scope
from crawler.items import DEFERRED, SKIPPED, WAITING, Candidate, PageItem, Visit
from crawler.spiders.base import FrontierSpider
from crawler.store.database import Database, memory_database
from crawler.store.rendering import rendered_hosts
from crawler.store.state import CONTACT, RENDER

BACKLOG = 100  # visits that the caller has yet to take, at which requests pause

Headers = Mapping[str, Mapping[str, str]]  # by URL


def fetch(
    urls: Iterable[str],
    scope: Scope,
    *,
    delay: float = 1.0,
    contact: str | None = None,
    headers: Headers | None = None,
    cookies: bool = True,
    render: str = "never",
    rendered_hosts: Iterable[str] = (),
) -> Iterator[tuple[str, Visit]]:
    """Each normalised URL once, with the visit that it led to, as they come.

    A URL that robots.txt or the scope kept from being requested has a candidate in the state "skipped".
    """
    if not (urls := list(dict.fromkeys(urls))):
        return
    visits: SimpleQueue[tuple[str, Visit]] = SimpleQueue()
    crawler = new_crawler(FetchSpider, checked_contact(None) or contact, {"COOKIES_ENABLED": cookies})
    with closing(memory_database()) as db:
        frontier = Frontier(db, scope, delay=delay)
        rendering = {"render": render, "rendered_hosts": set(rendered_hosts)}
        with running(
            crawler, frontier=frontier, urls=urls, headers=headers or {}, visits=visits, **rendering
        ) as done:
            while not (done.done() and visits.empty()):
                with suppress(Empty):
                    yield visits.get(timeout=TICK)


def fetch_for(
    db: Database, urls: Iterable[str], scope: Scope, delay: float, headers: Headers | None = None
) -> Iterator[tuple[str, Visit]]:
    """Fetch as a directory's own crawl would: with its contact, and with a browser where that needs one."""
    contact, render, hosts = CONTACT.get(db), RENDER.get(db), rendered_hosts(db)
    return fetch(
        urls, scope, delay=delay, contact=contact, headers=headers, render=render, rendered_hosts=hosts
    )


class FetchSpider(FrontierSpider):
    name = "fetch"

    def __init__(
        self,
        frontier: Frontier,
        urls: list[str],
        headers: Headers,
        visits: SimpleQueue[tuple[str, Visit]],
        **attributes: Any,
    ) -> None:
        super().__init__(**attributes)
        self.frontier, self._headers, self._visits = frontier, headers, visits
        self._asked: defaultdict[int, list[str]] = defaultdict(
            list
        )  # the URLs that each candidate stands for
        for url in urls:
            self._asked[frontier.add_seed(url).id].append(url)
        frontier.flush()

    def next_request(self) -> Request | None:
        return super().next_request() if self._visits.qsize() < BACKLOG else None

    def wait(self) -> float | None:
        return super().wait() if self._visits.qsize() < BACKLOG else TICK

    def request(self, task: Candidate | RobotsRequest) -> Request:
        request = super().request(task)
        # Validators belong to one address, so they do not follow a redirect.
        if isinstance(task, Candidate) and len(urls := self._asked[task.id]) == 1 and not task.redirects:
            request.headers.update(self._headers.get(urls[0], {}))
        return request

    def visited(self, visit: Visit) -> list[PageItem]:
        candidate = visit.candidate
        self.frontier.settle(visit)
        if candidate.target_id:
            self._asked[candidate.target_id] += self._asked.pop(candidate.id, [])
            self.frontier.ask_again(candidate.target_id)
        elif candidate.state != WAITING:
            reason = None if visit.page else visit.reason or candidate.reason
            for url in self._asked.pop(candidate.id, []):
                self._visits.put((url, replace(visit, reason=reason)))
        self.frontier.flush()
        return []

    def closed(self, reason: str) -> None:
        for id, urls in () if self.error else self._asked.items():
            candidate = self.frontier.get(id)
            is_silent = candidate.state in (WAITING, DEFERRED)
            reason = candidate.reason or ("the host does not answer" if is_silent else SKIPPED)
            for url in urls:
                self._visits.put((url, Visit(candidate, candidate.url, reason=reason)))
