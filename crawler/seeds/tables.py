"""Seeds from spreadsheets and plain lists."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from classifier.errors import InputError
from crawler.seeds.seed import Seed

HEADER_WITHIN = 20  # lines; titles and notes may stand above it

_COLUMNS = {
    "url": ("url", "urls", "link", "address", "website"),
    "category": ("category", "categories", "topic"),
    "description": ("description",),
}
_COLUMN_NAMED = {name: column for column, names in _COLUMNS.items() for name in names}


def read_table(text: str, path: Path) -> list[Seed] | None:
    """The rows under the header; None if the text has no header."""
    lines = io.StringIO(text).readlines()
    for number, line in enumerate(islice(lines, HEADER_WITHIN), start=1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            header = [_COLUMN_NAMED.get(cell.strip().lower(), "") for cell in cells]
            if len(cells) > 1 and "url" in header:
                return list(_read_rows(lines[number:], delimiter, header, path, number))
    return None


def _read_rows(lines: list[str], delimiter: str, header: list[str], path: Path, above: int) -> Iterator[Seed]:
    if repeated := [column for column in _COLUMNS if header.count(column) > 1]:
        raise InputError(f"{path}, line {above}: two columns give the {repeated[0]}. Keep one.")
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=delimiter != "\t")
    where = f"{path}, line {above + 1}"
    try:
        for cells in rows:
            row = {column: cell.strip() for column, cell in zip(header, cells, strict=False) if column}
            is_header = _COLUMN_NAMED.get(row.get("url", "").lower()) == "url"
            if any(row.values()) and not is_header and not cells[0].lstrip().startswith("#"):
                if "".join(cells[len(header) :]).strip():
                    raise InputError(f"{where}: more cells than columns. Quote any that holds {delimiter!r}.")
                yield _seed(where, row)
            where = f"{path}, line {above + rows.line_num + 1}"
    except csv.Error as error:
        raise InputError(f"{where}: {error}. Check its quotation marks.") from None


def _seed(where: str, row: dict[str, str]) -> Seed:
    seed = Seed.typed(where, row.get("url", ""), row.get("category", ""), row.get("description", ""))
    if not (seed.url or seed.category):
        raise InputError(f"{where}: the row has neither a URL nor a category.")
    return seed


def read_lines(text: str, path: Path) -> list[Seed]:
    """One URL a line. `#` starts a comment."""
    seeds = []
    for number, line in enumerate(text.split("\n"), start=1):
        line = re.sub(r"(?:^|\s)#.*", "", line).strip().rstrip(",;").strip('"')
        if not line or _COLUMN_NAMED.get(line.lower()) == "url":
            continue
        where = f"{path}, line {number}"
        if _has_second_cell(line):
            raise InputError(f"{where}: more than a URL. A table needs the header line: url,category")
        seeds.append(Seed.typed(where, line))
    return seeds


def _has_second_cell(line: str) -> bool:
    """Whether a line goes on after its URL. Commas inside URLs stand between digits or before `_`."""
    return re.search(r'\t|\shttps?://|[,;](?:[\s"]|https?://|[^\W\d_][^=&.%_]*$)', line) is not None
