"""The listed pages, as the directory and its exports show them."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crawler.store.database import Database

QUALITY = "confidence * ifnull(relevance, 1)"  # spelled as in the index pages_quality
_COLUMNS = """pages.id, url, iif(title = '', url, title), description, host, category_id,
    (select path from categories where categories.id = category_id),
    ifnull(confidence, 0), ifnull(relevance, 1), fetched_at"""
_BEST_FIRST = f"""from pages indexed by pages_quality
    where excluded is null and category_id = ? and ifnull(confidence, 0) >= ? order by {QUALITY} desc"""


class Entry(NamedTuple):
    id: int
    url: str
    title: str  # the URL, if the page has none
    description: str
    host: str
    category_id: int
    category: str
    confidence: float
    relevance: float
    fetched_at: str


def entry_counts(db: Database, min_confidence: float = 0) -> dict[int, int]:
    """How many pages are listed directly in each category. Every page asks, so it reads only an index."""
    sql = """select id, (
        select count(*) from pages indexed by pages_category
        where excluded is null and category_id = categories.id and (:least = 0 or confidence >= :least)
    ) from categories"""
    return {id: count for id, count in db.execute(sql, {"least": min_confidence}) if count}


def best_entries(db: Database, category: int, min_confidence: float = 0, limit: int = -1) -> Iterator[Entry]:
    """The pages filed directly in a category, best first."""
    rows = db.execute(f"select {_COLUMNS} {_BEST_FIRST} limit ?", [category, min_confidence, limit])
    return map(Entry._make, rows)


def best_hosts(db: Database, category: int, min_confidence: float, limit: int, offset: int) -> dict[int, str]:
    """A run of `best_entries`, as ids with their hosts."""
    sql = f"select id, host {_BEST_FIRST} limit ? offset ?"
    return dict(db.execute(sql, [category, min_confidence, limit, offset]))


def load_entries(db: Database, ids: Sequence[int]) -> list[Entry]:
    sql = f"select {_COLUMNS} from json_each(?) as wanted cross join pages on pages.id = value order by key"
    return list(map(Entry._make, db.execute(sql, [json.dumps(ids)])))
