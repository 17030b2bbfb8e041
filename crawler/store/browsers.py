"""Browsers' history files. SQLite only ever opens a copy, so a running browser neither blocks nor notices."""

import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from classifier.errors import InputError

SIGNATURE = b"SQLite format 3\0"
COPY_ATTEMPTS = 5

# Each query leaves out frames and the hops of redirects, which nobody looked at.
_CHROME = """
select visit_time / 1e6 - 11644473600, urls.url, title, nullif(max(visit_duration, 0), 0) / 1e6 -- since 1601
from visits join urls on urls.id = visits.url
where transition & 0xff not in (3, 4) -- frames
    and (transition & 0x20000000 or not transition & 0xd0000000) -- the end of a chain, or in none
"""
_FIREFOX = """
select visit_date / 1e6, url, title, null
from moz_historyvisits as visits join moz_places on moz_places.id = place_id
where ifnull(visit_type, 1) not in (4, 7, 8) -- embedded, downloaded, framed
    and visits.id not in (select from_visit from moz_historyvisits where visit_type in (5, 6) and from_visit)
"""
_SAFARI = """
select visit_time + 978307200, url, title, null -- since 2001
from history_visits join history_items on history_items.id = history_item
where load_successful and redirect_destination is null
"""
_QUERY_BY_TABLE = {"urls": _CHROME, "moz_places": _FIREFOX, "history_items": _SAFARI}


class PageView(NamedTuple):
    """One opening of a page."""

    time: float  # Unix time
    url: str
    title: str
    open_for: float | None = None  # seconds until its tab closed or moved on, where the browser records that


def is_database(path: Path) -> bool:
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as file:
        return file.read(len(SIGNATURE)) == SIGNATURE


def read_browser(path: Path) -> list[PageView]:
    with tempfile.TemporaryDirectory(prefix="webgrove-") as folder:
        copy = _snapshot(path.resolve(), Path(folder))
        try:
            with closing(sqlite3.connect(copy)) as connection:
                return _views(connection, path)
        except sqlite3.DatabaseError as error:
            raise InputError(f"{path} cannot be read as a browser's history: {error}.") from error


def _views(connection: sqlite3.Connection, path: Path) -> list[PageView]:
    connection.text_factory = lambda text: text.decode(errors="replace")
    for (table,) in connection.execute("select name from sqlite_schema where type = 'table'").fetchall():
        if query := _QUERY_BY_TABLE.get(table):
            rows = connection.execute(query)
            return [
                PageView(time or 0, str(url), str(title or ""), open_for)
                for time, url, title, open_for in rows
            ]
    raise InputError(f"{path} is no browser's history. Expected History, places.sqlite or History.db.")


def _snapshot(path: Path, folder: Path) -> Path:
    """Copy the file with its journals, which hold the latest visits, at a moment when none is written."""
    parts = {Path(f"{path}{suffix}"): folder / f"history{suffix}" for suffix in ("", "-wal", "-journal")}
    for _ in range(COPY_ATTEMPTS):
        before = list(map(_version, parts))
        for original, copy in parts.items():
            copy.unlink(missing_ok=True)
            with suppress(FileNotFoundError):
                shutil.copyfile(original, copy)
        if before == list(map(_version, parts)):
            return parts[path]
    raise InputError(f"{path} kept changing while it was read. Try again, or close the browser.")


def _version(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_mtime_ns, status.st_size
