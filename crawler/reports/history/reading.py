"""Views from any kind of history file."""

import logging
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from dateutil import parser

from classifier.errors import InputError
from crawler.inputs.spreadsheets import Row, read_rows
from crawler.messages import counted
from crawler.store.browsers import PageView, is_database, read_browser

logger = logging.getLogger(__name__)

EARLIEST, LATEST = 631_152_000, 4_102_444_800  # 1990 and 2100; other times are a broken clock's

_COLUMNS = {
    "time": ("timestamp", "datetime", "visittime", "visited", "visitedon", "visitedat", "timeusec"),
    "date": ("visitdate", "day"),
    "url": ("link", "address"),
    "title": ("pagetitle",),
}
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2\d\d")


def read_history(path: Path, day_first: bool | None = None) -> list[PageView]:
    """`day_first` settles dates such as 01/02/2025 in a CSV file."""
    try:
        views = read_browser(path) if is_database(path) else _read_csv(path, day_first)
    except PermissionError:
        raise InputError(
            f"{path} may not be read. On macOS, give the terminal Full Disk Access; else copy the file first."
        ) from None
    dated = [view for view in views if EARLIEST < view.time < LATEST]
    if len(dated) < len(views):
        logger.warning(
            f"{path}: skipped {counted(len(views) - len(dated), 'view')} dated before 1990 or after 2099."
        )
    return dated


def _read_csv(path: Path, day_first: bool | None) -> list[PageView]:
    rows = list(read_rows(path, _COLUMNS, required=["url"]))
    stamps = [_stamp(row) for row in rows]
    if day_first is None:
        day_first = _is_day_first(rows, stamps)
    views = []
    for (where, cells), stamp in zip(rows, stamps, strict=True):
        if not cells["url"]:
            raise InputError(f"{where}: the row has no URL.")
        if (time := _unix_time(stamp, day_first)) is None:
            raise InputError(f"{where}: {stamp[:60]!r} is not a time. Expected one like 2025-03-01 14:30:00.")
        views.append(PageView(time, cells["url"], cells["title"]))
    return views


def _stamp(row: Row) -> str:
    date, time = row.cells["date"], row.cells["time"]
    return time if time.startswith(date) else f"{date} {time}".strip()


def _is_day_first(rows: Sequence[Row], stamps: Sequence[str]) -> bool:
    """What the file's own dates show. It is an error if they could be read either way."""
    dates = [
        (row, date) for row, stamp in zip(rows, stamps, strict=True) if (date := _YEAR_LAST.match(stamp))
    ]
    if any(int(date[1]) > 12 or date[2] == "." for _, date in dates):
        return True
    unclear = [(row, date) for row, date in dates if int(date[1]) != int(date[3])]
    if unclear and not any(int(date[3]) > 12 for _, date in dates):
        row, date = unclear[0]
        raise InputError(
            f"{row.where}: {date.string!r} could be two dates. Give --day-first or --month-first."
        )
    return False


def _unix_time(stamp: str, day_first: bool) -> float | None:
    """A time without a zone is local. A number is Unix time in seconds, milliseconds or microseconds."""
    if re.fullmatch(r"\d{9,16}(?:\.\d*)?", stamp):
        return next(
            (time for unit in (1, 1e3, 1e6) if EARLIEST < (time := float(stamp) / unit) < LATEST), None
        )
    if not re.search(r"\d:\d\d|\dT\d", stamp):  # a date alone says nothing of time spent
        return None
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(stamp).timestamp()
    # dateutil reads GMT+2 as POSIX does, two hours behind; people and browsers mean ahead.
    stamp = re.sub(r"(?:GMT|UTC)(?=[-+]\d)", "", stamp[:100])
    with suppress(ValueError, OverflowError, Warning), warnings.catch_warnings(action="error"):
        day_first = day_first and bool(_YEAR_LAST.match(stamp))
        time = parser.parse(stamp, default=datetime.min, dayfirst=day_first)
        return time.timestamp() if time.year > 1 else None
    return None
