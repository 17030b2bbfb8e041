"""Rows of named columns, from CSV, TSV and workbooks as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from classifier.errors import InputError
from crawler.inputs.workbooks import WORKBOOK_MARKS, workbook_as_csv

HEADER_WITHIN = 20  # lines; titles and notes may stand above it
MAX_BYTES = 200_000_000
_FORMULA_STARTS = tuple("=+-@＝＋－＠")

Columns = Mapping[str, Sequence[str]]  # each column's other names, in lower case and without spaces


class Row(NamedTuple):
    where: str  # the file and line, for errors
    cells: Mapping[str, str]  # every column; empty if the file lacks it


def read_rows(path: Path, columns: Columns, required: Collection[str]) -> Iterator[Row]:
    """The rows under the first line that names the required columns. Other columns are ignored."""
    if (rows := table_rows(read_text(path), path, columns, required)) is None:
        raise InputError(
            f"{path} has no header line that names {' and '.join(required)}. Expected a CSV file."
        )
    return rows


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 10**6} MB. Split it.")
    if data.startswith(WORKBOOK_MARKS):
        return workbook_as_csv(data, path, MAX_BYTES)
    text = html_to_unicode(None, data)[1]
    if "\0" in text:
        raise InputError(f"{path} is not a text file. In a spreadsheet, save it as CSV (UTF-8).")
    return re.sub(r"\r\n?", "\n", text).replace("\ufeff", "").rstrip("\x1a")


def table_rows(text: str, path: Path, columns: Columns, required: Collection[str]) -> Iterator[Row] | None:
    """None if the text has no such header."""
    lines = io.StringIO(text).readlines()
    named = {name: column for column, others in columns.items() for name in (column, *others)}
    for number, line in enumerate(islice(lines, HEADER_WITHIN), start=1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            header = [named.get(re.sub(r"[\W_]", "", cell.lower()), "") for cell in cells]
            if set(required) <= set(header) and (len(cells) > 1 or not re.search(r"[,;\t|]", line)):
                if repeated := [column for column in columns if header.count(column) > 1]:
                    raise InputError(f"{path}, line {number}: two columns give the {repeated[0]}. Keep one.")
                rows = _rows(path, lines, number, delimiter, header)
                return (Row(where, dict.fromkeys(columns, "") | row) for where, row in rows)
    return None


def _rows(
    path: Path, lines: list[str], above: int, delimiter: str, header: list[str]
) -> Iterator[tuple[str, dict[str, str]]]:
    rows = csv.reader(
        lines[above - 1 :], delimiter=delimiter, skipinitialspace=True, strict=delimiter != "\t"
    )
    where = f"{path}, line {above + 1}"
    try:
        titles = next(rows)
        for cells in rows:
            row = {
                column: " ".join(cell.split()) for column, cell in zip(header, cells, strict=False) if column
            }
            is_comment = len(cells) == 1 and cells[0].startswith("#")
            if any(row.values()) and cells != titles and not is_comment:
                if "".join(cells[len(header) :]).strip():
                    raise InputError(f"{where}: more cells than columns. Quote any that holds {delimiter!r}.")
                yield where, row
            where = f"{path}, line {above + rows.line_num}"
    except csv.Error as error:
        raise InputError(f"{where}: {error}. Check its quotation marks.") from None


def as_text(cell: str) -> str:
    """The cell in a form that no spreadsheet takes for a formula."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
