"""A table for spreadsheets."""

import csv
import io
from collections.abc import Iterable, Iterator

from crawler.directory.listing import Listing
from crawler.inputs.spreadsheets import as_text

COLUMNS = ("url", "title", "category", "confidence", "summary", "host", "relevance", "fetched_at")


def write(listing: Listing) -> Iterator[str]:
    has_pages = listing.noun == "site"
    yield "\ufeff" + csv_line([*COLUMNS, *["pages"] * has_pages])  # without the mark, Excel reads no UTF-8
    for entry in listing.entries():
        sure, relevant = f"{entry.confidence:.4f}", f"{entry.relevance:.4f}"
        cells = entry.url, entry.title, entry.category, sure, entry.description, entry.host, relevant
        yield csv_line([*cells, entry.fetched_at, *[" ".join(url for url, _ in entry.pages)] * has_pages])


def csv_line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    # Quoting every cell keeps it whole in a spreadsheet that also splits at semicolons or tabs.
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(as_text, cells))
    return line.getvalue()
