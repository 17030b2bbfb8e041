"""A table for spreadsheets."""

import csv
import io
from collections.abc import Iterable, Iterator

from crawler.listing import Listing

COLUMNS = ("url", "title", "category", "confidence", "summary", "host", "relevance", "fetched_at")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write(listing: Listing) -> Iterator[str]:
    yield "\ufeff" + _line(COLUMNS)  # without the mark, Excel does not read the file as UTF-8
    for path, entry in listing.entries():
        sure, relevant = f"{entry.confidence:.4f}", f"{entry.relevance:.4f}"
        yield _line(
            (entry.url, entry.title, path, sure, entry.description, entry.host, relevant, entry.fetched_at)
        )


def as_text(cell: str) -> str:
    """The cell in a form that no spreadsheet takes for a formula."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    # Quoting every cell keeps it whole in a spreadsheet that also splits at semicolons or tabs.
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(as_text, cells))
    return line.getvalue()
