"""Seeds from spreadsheets and plain lists."""

import re
from pathlib import Path

from classifier.errors import InputError
from crawler.inputs.seeds.seed import Bookmark, Seed, usable
from crawler.inputs.spreadsheets import Row, table_rows

_COLUMNS = {
    "url": ("urls", "link", "address", "website"),
    "category": ("categories", "topic"),
    "description": (),
    "folder": ("folders",),
}
_BUILT_IN = "Unread", "Archive", "Starred", "Unsorted"  # folders that say nothing of a topic
# The headers of Instapaper, Pocket and Raindrop.
_EXPORT = re.compile(r"\b(?:selection\W+folder|url\W+time_added|excerpt\W+url)\b", re.IGNORECASE)


def read_table(text: str, path: Path) -> list[Seed] | None:
    """The rows under the header; None if the text has no header."""
    rows = table_rows(text, path, _COLUMNS, required=["url"])
    if rows is None:
        return None
    found = list(rows)
    column = "category" if any(row.cells["category"] for row in found) else "folder"
    if _EXPORT.search(text, 0, 1_000):
        return usable(
            Bookmark(it.where, it.cells["url"], tuple(_path(it, column).split("/"))) for it in found
        )
    return [_seed(row, column) for row in found]


def _path(row: Row, column: str) -> str:
    return "" if column == "folder" and row.cells[column] in _BUILT_IN else row.cells[column]


def _seed(row: Row, column: str) -> Seed:
    seed = Seed.typed(row.where, row.cells["url"], _path(row, column), row.cells["description"])
    if not (seed.url or seed.category):
        raise InputError(f"{row.where}: the row has neither a URL nor a category.")
    return seed


def read_lines(text: str, path: Path) -> list[Seed]:
    """One URL a line. `#` starts a comment."""
    seeds = []
    for number, line in enumerate(text.split("\n"), start=1):
        line = re.sub(r"(?:^|\s)#.*", "", line).strip().rstrip(",;").strip('"')
        if not line:
            continue
        where = f"{path}, line {number}"
        if _has_second_cell(line):
            raise InputError(f"{where}: more than a URL. A table needs the header line: url,category")
        seeds.append(Seed.typed(where, line))
    return seeds


def _has_second_cell(line: str) -> bool:
    """Whether a line goes on after its URL. Commas inside URLs stand between digits or before `_`."""
    return re.search(r'\t|\shttps?://|[,;](?:[\s"]|https?://|[^\W\d_][^=&.%_]*$)', line) is not None
