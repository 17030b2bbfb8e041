"""The last check of a request's host, which also holds for requests that other components make."""

import asyncio
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from crawler.engine import resolver
from crawler.frontier.scope import Scope, resolves_privately
from crawler.spiders.base import spider_of
from crawler.urls import host_of

LOOKUP_SECONDS = 3


class ScopeMiddleware:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._unknown = scope, set[str]()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(spider_of(crawler).frontier.scope)
        crawler.signals.connect(middleware.spider_opened, signals.spider_opened)
        crawler.signals.connect(middleware.spider_closed, signals.spider_closed)
        return middleware

    def spider_opened(self) -> None:
        resolver.enter(self._scope)

    def spider_closed(self) -> None:
        resolver.scopes.discard(self._scope)

    async def process_request(self, request: Request) -> None:
        scope, host = self._scope, host_of(request.url)
        request.meta.setdefault("proxy", scope.proxy)  # None rules out those of the environment
        # The resolver never sees a name that goes to a proxy, and lets through those of any running crawl.
        is_unguarded = scope.proxy or any(resolver.is_let_through(host, it) for it in resolver.scopes)
        needs_check = is_unguarded and not scope.may_be_private(host) and not scope.refusal(request.url, host)
        if needs_check and await self._is_private(host):
            scope.unmasked.add(host)
        if refusal := scope.refusal(request.url, host):
            raise IgnoreRequest(refusal)

    async def _is_private(self, host: str) -> bool:
        """Behind a proxy it is usual that names cannot be looked up here."""
        if host in self._unknown:
            return False
        try:
            lookup = asyncio.get_running_loop().getaddrinfo(host.strip("[]"), None)
            found = await asyncio.wait_for(lookup, LOOKUP_SECONDS if self._scope.proxy else None)
        except (OSError, UnicodeError):
            if self._scope.proxy:
                self._unknown.add(host)
            return False
        return any(resolves_privately(str(address)) for *_, (address, *_) in found)
