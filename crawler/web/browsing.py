"""Category pages, which the static site and the live server make in the same way."""

from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

from crawler.directory.listing import PER_SITE, STRETCH, Listing
from crawler.store.entries import Entry, load_entries
from crawler.web.rendering import render

T = TypeVar("T")

PAGE_SIZE = 40  # divides STRETCH
ORDERS = {"": "Best first", "title": "By title", "date": "Newest first"}


class Addresses(Protocol):
    """Where the parts of a directory are, as seen from the page being made."""

    live: bool
    search: str
    news: str
    feed: str

    def asset(self, name: str) -> str: ...
    def category(self, id: int, page: int = 1, order: str = "") -> str: ...


def page_count(entries: int, size: int = PAGE_SIZE) -> int:
    return max(1, -(-entries // size))


def page_of(items: Sequence[T], page: int, size: int) -> Sequence[T]:
    return items[(page - 1) * size : page * size]


def category_pages(
    listing: Listing, to: Addresses, category: int, first: int = 1, order: str = "", **context: object
) -> Iterator[str]:
    """A category's pages from this one on, each made only when it is asked for."""
    pages, ids = page_count(listing.counts[category]), listing.ordered(category, order) if order else []
    for page in range(first, pages + 1):
        stretch, start = (0, (page - 1) * PAGE_SIZE) if order else divmod((page - 1) * PAGE_SIZE, STRETCH)
        if not order and (page == first or start == 0):
            ids = listing.varied(category, stretch)
        entries = load_entries(listing.db, ids[start : start + PAGE_SIZE])
        groups = [[entry] for entry in entries] if order else by_host(entries)
        yield render(
            "category.html",
            listing=listing,
            to=to,
            id=category,
            groups=groups,
            page=page,
            pages=pages,
            order=order,
            orders=ORDERS,
            **context,
        )


def by_host(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Gather each host's first few entries under its best one. With one host there is nothing to gather."""
    if len({entry.host for entry in entries}) == 1:
        return [[entry] for entry in entries]
    groups: list[list[Entry]] = []
    first: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.host in first and len(first[entry.host]) < PER_SITE:
            first[entry.host].append(entry)
        else:
            groups.append([entry])
            first.setdefault(entry.host, groups[-1])
    return groups
