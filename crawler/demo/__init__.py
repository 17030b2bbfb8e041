"""A small site served on loopback, and a real crawl of it."""

from pathlib import Path

from classifier.errors import InputError
from crawler.demo.site import served_site
from crawler.engine.runner import CrawlResult, crawl
from crawler.store.database import open_database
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
    if path.exists():
        with open_database(path, exclusive=True) as db:
            if not DEMO.get(db):
                raise InputError(
                    f"{path} holds a directory that the demo did not make. Name another with --db."
                )
        path.unlink()
    with open_database(path, create=True) as db:
        DEMO.set(db, True)
