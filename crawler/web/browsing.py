"""Category pages, which the static site and the live server make in the same way."""

from collections.abc import Sequence
from typing import Protocol

from crawler.listing import PER_SITE, Listing
from crawler.store.entries import Entry, load_entries
from crawler.web.rendering import render

PAGE_SIZE = 40


class Addresses(Protocol):
    """Where the parts of a directory are, as seen from the page being made."""

    live: bool
    search: str

    def asset(self, name: str) -> str: ...
    def category(self, id: int, page: int = 1) -> str: ...


def page_count(entries: int, size: int = PAGE_SIZE) -> int:
    return max(1, -(-entries // size))


def page_of(ids: Sequence[int], page: int, size: int = PAGE_SIZE) -> Sequence[int]:
    return ids[(page - 1) * size : page * size]


def category_page(
    listing: Listing, to: Addresses, category: int, order: Sequence[int], page: int, **context: object
) -> str:
    """One page of a category whose entries stand in this order."""
    return render(
        "category.html",
        listing=listing,
        to=to,
        id=category,
        groups=by_host(load_entries(listing.db, page_of(order, page))),
        page=page,
        pages=page_count(len(order)),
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
