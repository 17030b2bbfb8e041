"""What a process that exists to crawl does beside crawling: Scrapy's log, signals, and its own tuning."""

import gc
import logging
import os
import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from threadpoolctl import threadpool_limits

from classifier.errors import WebgroveError
from crawler.cli.summary import say_summary
from crawler.engine.runner import crawl


def crawl_and_sum_up(arguments: Mapping[str, Any], settings: Mapping[str, Any]) -> None:
    if proxy := arguments.get("proxy") or os.environ.get("WEBGROVE_PROXY"):
        os.environ["https_proxy"] = proxy  # for the download of the embedding model
    with crawling():
        result = crawl(**{**arguments, "settings": settings})
    say_summary(result, is_worker=bool(arguments.get("worker")))


@contextmanager
def crawling() -> Iterator[None]:
    if not logging.root.handlers:
        logging.basicConfig(level=logging.ERROR, format="%(message)s")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A crawl makes many short-lived records and few cycles, so most collections would find nothing.
    gc.freeze()
    gc.set_threshold(50_000, 10, 20)
    try:
        with threadpool_limits(1):  # its matrices are small, and a second thread would mostly spin
            yield
    except KeyboardInterrupt:
        raise WebgroveError("Stopped. What was fetched is saved: run the same command to continue.") from None
