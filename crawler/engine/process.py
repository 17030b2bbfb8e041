"""How a process that exists to crawl sets itself up: Scrapy's log, signals, and its own tuning."""

import gc
import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


@contextmanager
def tuned() -> Iterator[None]:
    if not logging.root.handlers:
        logging.basicConfig(level=logging.ERROR, format="%(message)s")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A crawl makes many short-lived records and few cycles, so most collections would find nothing.
    gc.freeze()
    gc.set_threshold(50_000, 10, 20)
    with threadpool_limits(1):  # its matrices are small, and a second thread would mostly spin
        yield
