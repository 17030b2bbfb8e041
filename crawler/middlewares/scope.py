"""The last check of a request's host, after every other middleware has had its say."""

import asyncio
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from crawler.engine import resolver
from crawler.frontier.scope import Scope, is_private
from crawler.spiders.base import spider_of
from crawler.urls import host_of


class ScopeMiddleware:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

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
        # The resolver would let this host through for the sake of another crawl in this process.
        is_exposed = not scope.may_be_private(host) and any(it.may_be_private(host) for it in resolver.scopes)
        if is_exposed and not scope.refusal(request.url, host):
            found = await asyncio.get_running_loop().getaddrinfo(host.strip("[]"), None)
            if any(is_private(address) for *_, (address, *_) in found):
                scope.unmasked.add(host)
        if refusal := scope.refusal(request.url, host):
            raise IgnoreRequest(refusal)
