"""Tells the user how the crawl is going: a live line on a terminal, plain lines elsewhere."""

import asyncio
import shutil
import sys
import time
from typing import Self

import click
from scrapy import signals
from scrapy.crawler import Crawler

from crawler.console import counted, say
from crawler.crawl import Crawl
from crawler.spiders.directory import DirectorySpider
from crawler.store.frontier import count_waiting

LIVE_EVERY, PLAIN_EVERY = 0.25, 10  # seconds


class Progress:
    def __init__(self, crawl: Crawl, *, live: bool) -> None:
        self._crawl, self._live = crawl, live
        self._started = time.monotonic()
        self._timer: asyncio.TimerHandle | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        progress = cls(DirectorySpider.of(crawler).crawl, live=sys.stderr.isatty())
        crawler.signals.connect(progress.start, signals.spider_opened)
        crawler.signals.connect(progress.stop, signals.spider_closed)
        return progress

    def start(self) -> None:
        options = self._crawl.options
        say(f"Crawling into {options.db}, for up to {counted(options.max_pages, 'request')}.")
        self._schedule()

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._live:
            click.echo("\x1b[K", err=True, nl=False)

    def line(self) -> str:
        crawl, frontier = self._crawl, self._crawl.frontier
        judged = crawl.pages - crawl.unjudged
        parts = [
            f"{frontier.requests:,}/{crawl.options.max_pages:,} requests",
            counted(crawl.pages, "page"),
            f"{crawl.listed / judged:.0%} on topic" if judged else "seeds first",
            f"{count_waiting(crawl.db):,} waiting",
            f"{crawl.pages / (time.monotonic() - self._started):.1f} pages/s",
        ]
        return ", ".join(parts)

    def _schedule(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(
            LIVE_EVERY if self._live else PLAIN_EVERY, self._show
        )

    def _show(self) -> None:
        if self._live:  # the cursor returns to the start, so that any message overwrites this line
            line = self.line()[: shutil.get_terminal_size().columns - 1]
            click.echo(f"\x1b[K{line}\r", err=True, nl=False)
        else:
            say(self.line())
        self._schedule()
