"""What every spider that takes its requests from a frontier has in common."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from crawler.frontier import Frontier
from crawler.frontier.robots import RobotsRequest
from crawler.inputs.seeds.listings import MAX_LISTING_SIZE, may_be_listing
from crawler.items import Candidate, PageItem, Visit
from crawler.middlewares.failures import explain_failure
from crawler.urls import host_of

Components = dict[str, dict[str, Any]]

frontier_changed = object()  # a signal: there may be something new to request


class FrontierSpider(Spider):
    """Seeds are in the frontier like any other link, so there are no start requests."""

    custom_settings = {  # noqa: RUF012
        "SCHEDULER": "crawler.engine.scheduler.FrontierScheduler",
        # The frontier sees to robots.txt, redirects and retries, so that all of them count and last.
        "ROBOTSTXT_OBEY": False,
        "REDIRECT_ENABLED": False,
        "METAREFRESH_ENABLED": False,
        "RETRY_ENABLED": False,
        "SPIDER_MIDDLEWARES_BASE": {},  # they sort the requests that spiders yield, and ours yield none
    }
    components: ClassVar[Components] = {
        "DOWNLOADER_MIDDLEWARES": {
            "crawler.middlewares.rendering.RenderingMiddleware": 535,
            "crawler.middlewares.reading.ReadingMiddleware": 540,  # after the decompressor, for a response
            "crawler.middlewares.scope.ScopeMiddleware": 740,  # before the proxy's
            "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
            "scrapy.downloadermiddlewares.uriuserinfo.UriUserInfoMiddleware": None,
        },
        "DOWNLOAD_HANDLERS": {
            **dict.fromkeys(["http", "https"], "crawler.engine.downloading.DownloadHandler"),
            **dict.fromkeys(["data", "file", "ftp", "s3"]),
        },
        "EXTENSIONS": {"scrapy.extensions.logstats.LogStats": None},
    }

    frontier: Frontier
    render: str  # auto, always or never
    rendered_hosts: set[str]  # those whose pages are known to need it
    error: Exception | None = None  # what ended the crawl early
    _closing: asyncio.Future[None] | None = None

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        """Add our components to the user's, whose own choice for one of ours stands."""
        super().update_settings(settings)
        for spider in cls.__mro__:
            for name, ours in vars(spider).get("components", {}).items():
                merged = {**ours, **settings.getdict(name)}
                settings.set(name, merged, settings.getpriority(name) or 0)

    def next_request(self) -> Request | None:
        task = None if self.error else self.frontier.next()
        return self.request(task) if task else None

    def wait(self) -> float | None:
        """Seconds until it is worth asking for a request again; None if nothing is left to wait for."""
        return self.frontier.wait()

    def request(self, task: Candidate | RobotsRequest) -> Request:
        meta: dict[str, Any] = {"verbatim_url": True}
        if isinstance(task, RobotsRequest):
            meta["robots"], task = task, Candidate(0, 0, task.url, host_of(task.url))
        if "robots" in meta or may_be_listing(task, ""):
            meta["download_maxsize"] = MAX_LISTING_SIZE
        meta["visit"] = Visit(task, task.url)
        return Request(task.url, self.parse, errback=self.failed, meta=meta, dont_filter=True)

    def parse(self, response: Response, **kwargs: Any) -> list[PageItem]:
        return self._answered(response.meta, response.body)

    def failed(self, failure: Failure) -> list[PageItem]:
        meta = failure.request.meta  # type: ignore[attr-defined]
        explain_failure(meta["visit"], failure.value, self.frontier.scope)
        return self._answered(meta, b"")

    def visited(self, visit: Visit) -> list[PageItem]:
        """The items that a finished request gives."""
        return [PageItem(visit)]

    def _answered(self, meta: dict[str, Any], body: bytes) -> list[PageItem]:
        visit = meta.pop("visit", None)
        with self.guard():
            if self.error or not visit:
                return []
            if "robots" in meta:
                self.frontier.answered_robots(meta["robots"], visit, body)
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
            self.stop(error)

    def stop(self, error: Exception) -> None:
        """Drop the requests that are under way. They stay in the frontier."""
        self.error = self.error or error
        closing = self.crawler.engine.close_spider_async(reason="error", mode="fast", error=True)
        self._closing = asyncio.ensure_future(closing)


def spider_of(crawler: Crawler) -> FrontierSpider:
    assert isinstance(crawler.spider, FrontierSpider)
    return crawler.spider
