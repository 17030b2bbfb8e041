"""Running spiders from any thread, any number of times.

Twisted's reactor cannot be restarted, so one runs on a thread of its own for as long as the process does.
"""

import asyncio
import logging
import warnings
from collections.abc import Iterator, Mapping
from concurrent import futures
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from threading import Lock, Thread
from typing import Any

from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.utils.reactor import install_reactor
from twisted.internet.asyncioreactor import AsyncioSelectorReactor
from twisted.logger import globalLogBeginner

from classifier.errors import WebgroveError
from crawler.engine.resolver import PublicResolver
from crawler.settings import with_contact
from crawler.spiders.base import FrontierSpider, spider_of

LOOKUPS = 32  # of names, at once
TICK = 0.02  # seconds; on Windows, Ctrl-C does not end a longer wait


def new_crawler(
    spider: type[FrontierSpider], contact: str | None, overrides: Mapping[str, Any] | None = None
) -> Crawler:
    """With the project's settings, whatever folder this runs in."""
    settings = Settings()
    settings.setmodule("crawler.settings", priority="project")
    settings.update(overrides, priority="cmdline")
    if contact:
        settings.set("USER_AGENT", with_contact(settings["USER_AGENT"], contact), priority="spider")
    return Crawler(spider, settings)


@contextmanager
def running(crawler: Crawler, **arguments: Any) -> Iterator[futures.Future[None]]:
    """Start a crawler. Leaving the block stops it, waits for it, and raises whatever ended it early."""
    thread, loop = _reactor()
    if not thread.is_alive():
        raise WebgroveError("A process that was forked after a crawl cannot crawl. Spawn it instead.")
    stop: futures.Future[None] = futures.Future()
    done = asyncio.run_coroutine_threadsafe(_crawl(crawler, stop, arguments), loop)
    try:
        yield done
    finally:
        stop.set_result(None)
        wait_for(done)
    done.result()


def wait_for(done: futures.Future[None]) -> None:
    while not futures.wait([done], TICK).done:
        pass


async def _crawl(crawler: Crawler, stop: futures.Future[None], arguments: dict[str, Any]) -> None:
    crawling = asyncio.ensure_future(crawler.crawl_async(**arguments))
    await asyncio.wait([crawling, asyncio.wrap_future(stop)], return_when=asyncio.FIRST_COMPLETED)
    if not crawling.done():
        spider_of(crawler).stop(WebgroveError("Stopped."))
    try:
        await crawling
    except Exception as error:
        raise WebgroveError(f"Scrapy could not start: {error}. Check its settings.") from error
    if failure := spider_of(crawler).error:
        raise failure


_starting = Lock()


def _reactor() -> tuple[Thread, asyncio.AbstractEventLoop]:
    with _starting:
        return _started()


@cache
def _started() -> tuple[Thread, asyncio.AbstractEventLoop]:
    loop: futures.Future[asyncio.AbstractEventLoop] = futures.Future()
    thread = Thread(target=_run_reactor, args=[loop], name="webgrove-reactor", daemon=True)
    thread.start()
    return thread, loop.result()


def _run_reactor(loop: futures.Future[asyncio.AbstractEventLoop]) -> None:
    install_reactor()
    reactor: Any = import_module("twisted.internet.reactor")
    if not isinstance(reactor, AsyncioSelectorReactor) or reactor._startedBefore:  # noqa: SLF001
        problem = "This process uses Twisted's reactor for something else. Crawl in a process of its own."
        loop.set_exception(WebgroveError(problem))
        return
    # Twisted logs a traceback for some bad certificates, whose failure is recorded like any other.
    logging.getLogger("twisted").addFilter(lambda record: "verifying certificate" not in record.getMessage())
    with warnings.catch_warnings():  # which this would take over
        globalLogBeginner.beginLoggingTo([], discardBuffer=True, redirectStandardIO=False)  # or it prints it
    reactor.installNameResolver(PublicResolver(reactor))  # type: ignore[arg-type]
    reactor.suggestThreadPoolSize(LOOKUPS)
    reactor.callLater(0, lambda: loop.set_result(asyncio.get_running_loop()))
    reactor.run(installSignalHandlers=False)
