"""Excel's and LibreOffice's own files."""

import csv
import io
import re
from math import prod
from pathlib import Path
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook

from classifier.errors import InputError

WORKBOOK_MARKS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # .xlsx and .ods; .xls
MAX_CELLS = 10_000_000  # from A1 to the farthest

_HEADER, _ADDRESS = re.compile(r"^urls?$", re.IGNORECASE), re.compile(r"://|www\.")


def workbook_as_csv(data: bytes, path: Path, max_bytes: int) -> str:
    """The sheet with the web addresses, a line for each row."""
    try:
        _check_size(data, path, max_bytes)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            name: _rows(book.get_sheet_by_name(name, load_merged_cells=False), path)
            for name in book.sheet_names
        }
    except InputError:
        raise
    except Exception as error:  # the reader and zipfile raise all kinds on damaged files
        raise InputError(
            f"{path} cannot be read as a workbook ({error}). In a spreadsheet, save it as CSV (UTF-8)."
        ) from None
    named = _having(sheets, _HEADER) or _having(sheets, _ADDRESS)
    if len(named) > 1:
        raise InputError(
            f"{path} has addresses on the sheets {' and '.join(map(repr, named))}. Put them on one."
        )
    text = io.StringIO()
    rows = sheets[named[0]] if named else next(filter(None, sheets.values()), [])
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _having(sheets: dict[str, list[list[str]]], pattern: re.Pattern[str]) -> list[str]:
    return [name for name, rows in sheets.items() if any(pattern.search(it) for row in rows for it in row)]


def _rows(sheet: CalamineSheet, path: Path) -> list[list[str]]:
    if prod(at + 1 for at in sheet.end or ()) > MAX_CELLS:
        raise InputError(f"{path} has a cell far from all the others. Delete it, or save the sheet as CSV.")
    return [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]


def _text(cell: object) -> str:
    return " ".join(str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).split())


def _check_size(data: bytes, path: Path, max_bytes: int) -> None:
    if not data.startswith(WORKBOOK_MARKS[0]):
        return
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(it.file_size for it in archive.infolist()) > max_bytes:
            raise InputError(f"{path} holds more than {max_bytes // 10**6} MB. Split it.")
