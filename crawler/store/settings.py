"""Small values and saved models, by name."""

import json
from typing import Any

from crawler.store.database import Database

DEFAULT_MIN_RELEVANCE = 0.5  # likelier on topic than not


def get_setting(db: Database, name: str, default: Any = None) -> Any:
    row = db.execute("select value from settings where name = ?", [name]).fetchone()
    return json.loads(row[0]) if row else default


def set_setting(db: Database, name: str, value: object) -> None:
    db.execute("insert or replace into settings values (?, ?)", [name, json.dumps(value)])


def load_model(db: Database, name: str) -> bytes | None:
    row = db.execute("select data from models where name = ?", [name]).fetchone()
    return row[0] if row else None


def save_model(db: Database, name: str, data: bytes) -> None:
    db.execute("insert or replace into models values (?, ?)", [name, data])


def count_edit(db: Database) -> None:
    """Note that the tree, the examples or the way of learning changed, so the models are out of date."""
    set_setting(db, "edits", get_setting(db, "edits", 0) + 1)


def min_relevance(db: Database) -> float:
    """The relevance from which a page is listed."""
    return float(get_setting(db, "min_relevance", DEFAULT_MIN_RELEVANCE))
