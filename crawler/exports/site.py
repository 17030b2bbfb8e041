"""The directory as plain files, which work from any web server or straight from a disk."""

import re
from collections.abc import Iterator
from secrets import token_hex

from classifier.features.accents import fold
from crawler.directory.listing import Listing
from crawler.exports.site_search import search_files
from crawler.store.entries import Entry
from crawler.web.browsing import ORDERS, category_pages
from crawler.web.news import feed, news_page
from crawler.web.rendering import STATIC, render

ASSETS = ("style.css", "grove.svg", "search.js")
SLUG_LENGTH = 60


class Files:
    """The addresses of a site's files, from a page that is `up` from the site's folder."""

    live = False

    def __init__(self, listing: Listing, up: str = "") -> None:
        self._listing = listing
        self._up = up
        self.search, self.news, self.feed = f"{up}search.html", f"{up}new.html", f"{up}feed.xml"

    def asset(self, name: str) -> str:
        return f"{self._up}assets/{name}"

    def category(self, id: int, page: int = 1, order: str = "") -> str:
        ending = (order and f".{order}") + (".html" if page == 1 else f".{page}.html")
        if id == self._listing.front:
            return f"{self._up}index{ending}"
        # The id keeps names apart on any file system, and an address good when its category moves.
        slug = "-".join([str(id), *re.findall("[a-z0-9]+", fold(self._listing.tree[id].name))])
        return f"{self._up}categories/{slug[:SLUG_LENGTH]}{ending}"


def write(listing: Listing) -> Iterator[tuple[str, str]]:
    top, below = Files(listing), Files(listing, "../")
    for name in ASSETS:
        yield top.asset(name), (STATIC / name).read_text(encoding="utf-8")
    yield from search_files(listing, top.category)
    blank = Entry(0, "https://", "", " ", "", next(listing.categories(), 0), "", 0, 0, "", published=" ")
    yield top.search, render("search.html", listing=listing, to=top, blank=blank, edition=token_hex(4))
    yield top.news, news_page(listing, top)
    yield top.feed, feed(listing)
    for id in dict.fromkeys([listing.front, *listing.categories()]):
        for order in ORDERS if listing.counts[id] > 1 else [""]:
            pages = category_pages(listing, top if id == listing.front else below, id, order=order)
            yield from ((top.category(id, number, order), page) for number, page in enumerate(pages, start=1))
