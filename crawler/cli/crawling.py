"""Crawling from the command line."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from classifier.errors import WebgroveError
from crawler.cli.summary import say_summary
from crawler.engine.process import tuned
from crawler.engine.runner import crawl


def crawl_and_sum_up(arguments: Mapping[str, Any], settings: Mapping[str, Any]) -> None:
    if proxy := arguments.get("proxy") or os.environ.get("WEBGROVE_PROXY"):
        os.environ["https_proxy"] = proxy  # for the download of the embedding model
    with crawling():
        result = crawl(**{**arguments, "settings": settings})
    say_summary(result, is_worker=bool(arguments.get("worker")))


@contextmanager
def crawling() -> Iterator[None]:
    try:
        with tuned():
            yield
    except KeyboardInterrupt:
        raise WebgroveError("Stopped. What was fetched is saved: run the same command to continue.") from None
