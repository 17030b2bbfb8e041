"""A corpus: one page a line, with its text, in the form that `webgrove train` reads."""

import json
from collections.abc import Iterator
from itertools import islice

from classifier.page import Page, Section
from crawler.directory.listing import Listing
from crawler.store.entries import Entry
from crawler.store.pages import BATCH, load_pages

# JSON allows these inside a string, but many readers end a line at them.
_LINE_BREAKS = "\x85\u2028\u2029"


def write(listing: Listing) -> Iterator[str]:
    for entry, page in _with_pages(listing):
        row = {
            "url": entry.url,
            "title": entry.title,
            "description": entry.description,
            "host": entry.host,
            "category": entry.category,
            "categories": [entry.category],
            "confidence": round(entry.confidence, 4),
            "relevance": round(entry.relevance, 4),
            "fetched_at": entry.fetched_at,
            "text": page.sections[Section.BODY].replace("\n", "\n\n"),
        }
        line = json.dumps(row, ensure_ascii=False)
        yield (json.dumps(row) if any(mark in line for mark in _LINE_BREAKS) else line) + "\n"


def _with_pages(listing: Listing) -> Iterator[tuple[Entry, Page]]:
    entries = listing.entries()
    while batch := list(islice(entries, BATCH)):
        pages = load_pages(listing.db, (entry.id for entry in batch))
        yield from ((entry, pages[entry.id]) for entry in batch)
