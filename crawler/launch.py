"""Runs a spider to its end, and turns the way that it ended into an error or a summary."""

import gc
import logging
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess, CrawlerProcessBase
from scrapy.settings import Settings
from twisted.logger import globalLogBeginner

from classifier.errors import InputError, WebgroveError
from crawler.spiders.base import FrontierSpider, spider_of


def new_process(**overrides: Any) -> AsyncCrawlerProcess:
    """Scrapy with the project's settings, whatever folder this runs in."""
    settings = Settings()
    settings.setmodule("crawler.settings", priority="project")
    settings.setdict(overrides, priority="cmdline")
    return AsyncCrawlerProcess(settings)


def run_spider(
    process: CrawlerProcessBase, spider: type[FrontierSpider], contact: str | None, **arguments: Any
) -> None:
    crawler = process.create_crawler(spider)
    if contact:
        agent = f"{crawler.settings['USER_AGENT'].partition(' ')[0]} (+{checked_contact(contact)})"
        crawler.settings.set("USER_AGENT", agent, priority="spider")
    # Twisted logs a traceback for some bad certificates, whose failure is recorded like any other.
    logging.getLogger("twisted").addFilter(lambda record: "verifying certificate" not in record.getMessage())
    globalLogBeginner.beginLoggingTo([], discardBuffer=True, redirectStandardIO=False)  # or it prints it too
    process.crawl(crawler, **arguments)
    # A crawl makes many short-lived records and few cycles, so most collections would find nothing.
    gc.freeze()
    gc.set_threshold(50_000, 10, 20)
    process.start()
    if process.bootstrap_failed:
        raise WebgroveError("Scrapy could not start. Check the settings given with -s.")
    if error := spider_of(crawler).error:
        raise error


def checked_contact(contact: str) -> str:
    if not (contact.isascii() and contact.isprintable()):
        raise InputError(
            "contact goes into a header, so it must be one line of ASCII: a URL or mail address."
        )
    return contact.strip()
