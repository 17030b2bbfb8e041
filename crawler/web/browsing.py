"""Category pages, which the static site and the live server make in the same way."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from crawler.directory.listing import PER_SITE, STRETCH, Listing
from crawler.store.entries import Entry, load_entries
from crawler.web.rendering import render

PAGE_SIZE = 40  # divides STRETCH


class Addresses(Protocol):
    """Where the parts of a directory are, as seen from the page being made."""

    live: bool
    search: str

    def asset(self, name: str) -> str: ...
    def category(self, id: int, page: int = 1) -> str: ...


def page_count(entries: int, size: int = PAGE_SIZE) -> int:
    return max(1, -(-entries // size))


def page_of(ids: Sequence[int], page: int, size: int) -> Sequence[int]:
    return ids[(page - 1) * size : page * size]


def category_pages(
    listing: Listing, to: Addresses, category: int, first: int = 1, **context: object
) -> Iterator[str]:
    """A category's pages from this one on, each made only when it is asked for."""
    pages, order = page_count(listing.counts[category]), None
    for page in range(first, pages + 1):
        stretch, start = divmod((page - 1) * PAGE_SIZE, STRETCH)
        if order is None or start == 0:
            order = listing.varied(category, stretch)
        groups = by_host(load_entries(listing.db, order[start : start + PAGE_SIZE]))
        yield render(
            "category.html",
            listing=listing,
            to=to,
            id=category,
            groups=groups,
            page=page,
            pages=pages,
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
