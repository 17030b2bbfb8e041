"""Scrapy's scheduler, as a window on the frontier."""

import asyncio
from collections import deque
from typing import Self

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler

from crawler.spiders.base import frontier_changed, spider_of


class FrontierScheduler(BaseScheduler):
    """Makes a `Request` only for the link that is about to be sent."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._spider = spider_of(crawler)
        self._others: deque[Request] = deque()
        self._alarm: asyncio.TimerHandle | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> None:
        self._crawler.signals.connect(self._wake_engine, frontier_changed)

    def close(self, reason: str) -> None:
        if self._alarm:
            self._alarm.cancel()

    def enqueue_request(self, request: Request) -> bool:
        """Links enter through the frontier. These come from other components, such as a user's retries."""
        self._others.append(request)
        return True

    def has_pending_requests(self) -> bool:
        return bool(self._others) or self._spider.wait() is not None

    def next_request(self) -> Request | None:
        if self._others:
            return self._others.popleft()
        with self._spider.guard():
            if request := self._spider.next_request():
                return request
            self._set_alarm(self._spider.wait())
        return None

    def _set_alarm(self, seconds: float | None) -> None:
        if self._alarm:
            self._alarm.cancel()
        if seconds is not None:
            self._alarm = asyncio.get_running_loop().call_later(seconds, self._wake_engine)

    def _wake_engine(self) -> None:
        # Left alone, an idle engine asks only every five seconds, and there is no public way to rouse it.
        if (engine := self._crawler.engine) and (slot := engine._slot):  # noqa: SLF001
            slot.nextcall.schedule()
