"""Tells the log how the crawl is going."""

import asyncio
import logging
import time
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from crawler.messages import EVERY, counted, progress
from crawler.spiders.directory import Component
from crawler.store.frontier import count_waiting

logger = logging.getLogger(__name__)


class Progress(Component):
    _timer: asyncio.TimerHandle
    _started: float

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = super().from_crawler(crawler)
        crawler.signals.connect(extension.start, signals.spider_opened)
        crawler.signals.connect(extension.stop, signals.spider_closed)
        return extension

    def start(self) -> None:
        options, self._started = self.run.options, time.monotonic()
        logger.info("Crawling into %s, for up to %s.", options.db, counted(options.max_pages, "request"))
        self._schedule()

    def stop(self) -> None:
        self._timer.cancel()

    def line(self) -> str:
        run = self.run
        parts = [
            f"{run.frontier.requests:,}/{run.options.max_pages:,} requests",
            counted(run.pages, "page"),
            f"{run.listed / run.judged:.0%} on topic" if run.judged else "seeds first",
            f"{count_waiting(run.db):,} waiting",
            f"{run.pages / (time.monotonic() - self._started):.1f} pages/s",
        ]
        return ", ".join(parts)

    def _schedule(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(EVERY, self._show)

    def _show(self) -> None:
        progress.info(self.line())
        self._schedule()
