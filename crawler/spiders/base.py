"""What every spider that takes its requests from a frontier has in common."""

import asyncio
import signal
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from classifier.errors import WebgroveError
from crawler.frontier.queue import Frontier
from crawler.frontier.robots import Inquiry
from crawler.middlewares.failures import explain_failure
from crawler.store.frontier import Entry
from crawler.urls import host_of
from crawler.visit import Visit

frontier_changed = object()  # a signal: there may be something new to request


class StoppedError(WebgroveError):
    def __init__(self) -> None:
        super().__init__("Stopped. What was fetched is saved: run the same command to continue.")


class FrontierSpider(Spider):
    frontier: Frontier
    error: Exception | None = None  # what ended the crawl early
    _is_finishing = False  # in a long computation, which a signal has to break into
    _closing: asyncio.Future[None] | None = None

    async def start(self) -> AsyncIterator[Any]:
        """Seeds are in the frontier like any other link, so there are no start requests."""
        self.stop_on_signals()
        for nothing in list[Request]():
            yield nothing

    def next_request(self) -> Request | None:
        task = None if self.error else self.frontier.next()
        return self.request(task) if task else None

    def wait(self) -> float | None:
        """Seconds until it is worth asking for a request again; None if nothing is left to wait for."""
        return self.frontier.wait()

    def request(self, task: Entry | Inquiry) -> Request:
        entry = task if isinstance(task, Entry) else Entry(0, 0, task.url, host_of(task.url))
        meta = {"visit": Visit(entry, task.url), "task": task, "verbatim_url": True}
        return Request(task.url, self.parse, errback=self.failed, meta=meta, dont_filter=True)

    def parse(self, response: Response, **kwargs: Any) -> list[Visit]:
        return self._answered(response.meta, response.body)

    def failed(self, failure: Failure) -> list[Visit]:
        meta = failure.request.meta  # type: ignore[attr-defined]
        explain_failure(meta["visit"], failure.value, self.frontier.scope)
        return self._answered(meta, b"")

    def visited(self, visit: Visit) -> list[Visit]:
        """The items that a finished request gives."""
        return [visit]

    def _answered(self, meta: dict[str, Any], body: bytes) -> list[Visit]:
        task, visit = meta["task"], meta.pop("visit")
        with self.guard():
            if self.error:
                return []
            if isinstance(task, Inquiry):
                self.frontier.answered_robots(task, visit, body)
            else:
                self.frontier.answered(visit)
                return self.visited(visit)
        return []

    def wake(self) -> None:
        self.crawler.signals.send_catch_log(frontier_changed)

    @contextmanager
    def guard(self) -> Iterator[None]:
        """End the crawl if this block fails. Scrapy would only log the error, and go on losing pages."""
        try:
            yield
        except Exception as error:
            self.error = self.error or error
            self.close_now("error")

    def stop_on_signals(self) -> None:
        """Scrapy would wait for every download under way. Nothing is lost by dropping them."""
        loop = asyncio.get_running_loop()

        def stop(number: int, _: object) -> None:
            signal.signal(number, signal.SIG_DFL)
            self.error = self.error or StoppedError()
            if self._is_finishing:
                raise self.error
            loop.call_soon_threadsafe(self.close_now, "shutdown")

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)

    def close_now(self, reason: str) -> None:
        """Drop the requests that are under way. They stay in the frontier."""
        assert self.crawler.engine
        closing = self.crawler.engine.close_spider_async(reason=reason, mode="fast", error=bool(self.error))
        self._closing = asyncio.ensure_future(closing)


def spider_of(crawler: Crawler) -> FrontierSpider:
    assert isinstance(crawler.spider, FrontierSpider)
    return crawler.spider
