"""A table for spreadsheets."""

import csv
import io
from collections.abc import Iterable, Iterator

from crawler.directory.listing import Listing
from crawler.inputs.spreadsheets import as_text

COLUMNS = ("url", "title", "category", "confidence", "summary", "host", "relevance", "fetched_at")


def write(listing: Listing) -> Iterator[str]:
    yield "\ufeff" + _line(COLUMNS)  # without the mark, Excel does not read the file as UTF-8
    for entry in listing.entries():
        sure, relevant = f"{entry.confidence:.4f}", f"{entry.relevance:.4f}"
        yield _line(
            (
                entry.url,
                entry.title,
                entry.category,
                sure,
                entry.description,
                entry.host,
                relevant,
                entry.fetched_at,
            )
        )


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    # Quoting every cell keeps it whole in a spreadsheet that also splits at semicolons or tabs.
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(as_text, cells))
    return line.getvalue()
