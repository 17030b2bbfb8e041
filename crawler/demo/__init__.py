"""A small site served on loopback, and a real crawl of it."""

from contextlib import closing
from pathlib import Path

from classifier.errors import InputError
from crawler.demo.site import served_site
from crawler.engine.runner import CrawlResult, crawl
from crawler.store.categories import load_tree
from crawler.store.database import memory_database, open_database
from crawler.store.frontier import last_id
from crawler.store.state import DEMO

SEEDS = {
    "Nature/Birds": ["/birds/barn-owl", "/birds/robin", "/birds/kingfisher"],
    "Nature/Trees": ["/trees/english-oak", "/trees/silver-birch", "/trees/scots-pine"],
}
INTRODUCTION = """\
The demo site is a village magazine about birds, trees, mushrooms, money and football.
The seeds are three pages for Nature/Birds and three for Nature/Trees; the rest is for webgrove to work out.
"""


def run_demo(db: Path) -> CrawlResult:
    _start_afresh(db)
    with served_site() as origin:
        seeds = {origin + path: category for category, paths in SEEDS.items() for path in paths}
        return crawl(seeds, db=db, hosts="127.0.0.1", delay=0)


def _start_afresh(path: Path) -> None:
    """The site has a new port each time, so an earlier demo cannot be continued."""
    with open_database(path, create=True, exclusive=True) as db, closing(memory_database()) as empty:
        if not DEMO.get(db) and (last_id(db) or len(load_tree(db))):
            raise InputError(f"{path} holds a directory that the demo did not make. Name another with --db.")
        DEMO.set(empty, True)
        empty.conn.backup(db.conn)  # in place, since `serve` may have the file open
