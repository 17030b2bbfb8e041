"""A small site served on loopback, and a real crawl of it."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from classifier.errors import InputError
from crawler.demo.site import served_site
from crawler.store.categories import load_tree
from crawler.store.database import memory_database, open_database
from crawler.store.entries import first_url
from crawler.store.frontier import last_id
from crawler.store.state import DEMO

if TYPE_CHECKING:
    from crawler.engine.runner import CrawlResult

logger = logging.getLogger(__name__)

SEEDS = {
    "Nature/Birds": ["/birds/barn-owl", "/birds/robin", "/birds/kingfisher"],
    "Nature/Trees": ["/trees/english-oak", "/trees/silver-birch", "/trees/scots-pine"],
}
INTRODUCTION = """\
The demo site is a village magazine about birds, trees, mushrooms, money and football.
The seeds are three pages for Nature/Birds and three for Nature/Trees; the rest is for webgrove to work out.
"""


def run_demo(db: Path) -> "CrawlResult":
    from crawler.engine.runner import crawl

    _start_afresh(db)
    with served_site() as origin:
        seeds = {origin + path: category for category, paths in SEEDS.items() for path in paths}
        return crawl(seeds, db=db, hosts="127.0.0.1", delay=0)


@contextmanager
def demo_site_of(path: Path) -> Iterator[None]:
    """If the demo made this directory, serve its site again where it was, so that the entries open."""
    with ExitStack() as stack:
        if port := path.exists() and _port(path):
            try:
                stack.enter_context(served_site(port))
            except OSError:
                logger.warning(
                    "Port %s is taken, so the demo's entries may not open. Run the demo again.", port
                )
        yield


def _port(path: Path) -> int | None:
    with open_database(path) as db:
        return urlsplit(first_url(db)).port if DEMO.get(db) else None


def _start_afresh(path: Path) -> None:
    """The site has a new port each time, so an earlier demo cannot be continued."""
    with open_database(path, create=True, exclusive=True) as db, closing(memory_database()) as empty:
        if not DEMO.get(db) and (last_id(db) or len(load_tree(db))):
            raise InputError(f"{path} holds a directory that the demo did not make. Name another with --db.")
        DEMO.set(empty, True)
        empty.conn.backup(db.conn)  # in place, since `serve` may have the file open
