"""The listed pages, as the directory and its exports show them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from crawler.store.database import Database

QUALITY = "confidence * ifnull(relevance, 1)"  # spelled as in the index pages_quality
_COLUMNS = """pages.id, url, iif(title = '', url, title), description, host, category_id,
    ifnull(confidence, 0), ifnull(relevance, 1), fetched_at"""
_BEST_FIRST = f"""from pages indexed by pages_quality
    where excluded is null and category_id = ? and ifnull(confidence, 0) >= ? order by {QUALITY} desc"""


class Entry(NamedTuple):
    id: int
    url: str
    title: str  # the URL, if the page has none
    description: str
    host: str
    category: int
    confidence: float
    relevance: float
    fetched_at: str


@contextmanager
def snapshot(db: Database) -> Iterator[None]:
    """Read the file as it stands now, whatever a crawl writes meanwhile."""
    db.conn.execute("begin")
    try:
        yield
    finally:
        db.conn.rollback()


def entry_counts(db: Database, min_confidence: float = 0) -> dict[int, int]:
    sql = """select category_id, count(*) from pages indexed by pages_quality
        where excluded is null and category_id is not null and ifnull(confidence, 0) >= ? group by 1"""
    return dict(db.execute(sql, [min_confidence]))


def best_entries(db: Database, category: int, min_confidence: float = 0, limit: int = -1) -> Iterator[Entry]:
    """The pages filed directly in a category, best first."""
    rows = db.execute(f"select {_COLUMNS} {_BEST_FIRST} limit ?", [category, min_confidence, limit])
    return map(Entry._make, rows)


def best_ids(db: Database, category: int, min_confidence: float = 0) -> tuple[list[int], list[str]]:
    """The ids of `best_entries`, and their hosts."""
    # For a large category, two joined strings arrive several times faster than rows.
    sql = (
        f"select json_group_array(id), group_concat(host, ' ') from (select id, host {_BEST_FIRST} limit -1)"
    )
    ids, hosts = db.execute(sql, [category, min_confidence]).fetchone()
    return json.loads(ids), [] if hosts is None else hosts.split(" ")


def load_entries(db: Database, ids: Sequence[int]) -> list[Entry]:
    sql = f"select {_COLUMNS} from json_each(?) as wanted cross join pages on pages.id = value order by key"
    return list(map(Entry._make, db.execute(sql, [json.dumps(ids)])))


def data_version(db: Database) -> int:
    """A number that changes whenever another connection writes to the file."""
    return int(db.execute("pragma data_version").fetchone()[0])


def model_version(db: Database) -> int | None:
    """A number that changes whenever a model is saved, since its row is then replaced."""
    version: int | None = db.execute("select max(rowid) from models").fetchone()[0]
    return version
