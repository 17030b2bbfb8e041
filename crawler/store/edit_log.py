"""The log of the user's edits, each written in the transaction that makes it."""

import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple

from crawler.store.database import Database


class Action(StrEnum):
    ADD = "add"
    RESTORE = "restore"  # adding a category at a given path that was removed
    DESCRIBE = "describe"
    RENAME = "rename"
    MOVE = "move"
    MERGE = "merge"
    REMOVE = "remove"
    KEEP = "keep"
    FILE = "file"
    REWORD = "reword"
    MATCH = "match"  # a merge of files found that another one knows the category by these keys


class Edit(NamedTuple):
    """The schema explains the columns."""

    id: int
    made_at: str | None
    action: Action
    category_id: int | None
    target_id: int | None
    page_id: int | None
    keys: list[str]
    before: dict[str, Any]


def log_edit(db: Database, action: Action, category: int, target: int | None = None) -> None:
    """Record an edit that is about to change a category."""
    given = db.execute("select path from given_paths where category_id = ?", [category])
    children = db.execute("select id from categories where parent_id = ?", [category])
    before = db.table("categories").get(category) | {"children": [id for (id,) in children]}
    _append(db, action, category_id=category, target_id=target, keys=[it for (it,) in given], before=before)


def log_filing(db: Database, page_id: int, category: int | None) -> None:
    """Record that a page is about to be filed."""
    sql = "select category_id, confidence, relevance, pinned, excluded from pages where id = ?"
    _append(db, Action.FILE, target_id=category, page_id=page_id, before=next(db.query(sql, [page_id]), {}))


def log_rewording(db: Database, page_id: int) -> None:
    sql = "select title, description from pages where id = ?"
    _append(db, Action.REWORD, page_id=page_id, before=next(db.query(sql, [page_id])))


def log_copy(db: Database, action: Action, category: int | None, keys: Sequence[str] = ()) -> None:
    """Record an edit from another file, or the keys of a category there. Of a merge only the heir is here."""
    column = "target_id" if action is Action.MERGE else "category_id"
    _append(db, action, made_at=None, keys=list(keys), **{column: category})


def load_edits(db: Database) -> Iterator[Edit]:
    """Oldest first."""
    for id, made_at, action, category, target, page, keys, before in db.execute("select * from edits"):
        yield Edit(id, made_at, Action(action), category, target, page, json.loads(keys), json.loads(before))


def _append(db: Database, action: Action, **columns: object) -> None:
    row = {"action": action.value, "made_at": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"} | columns
    values = [json.dumps(it) if isinstance(it, list | dict) else it for it in row.values()]
    db.execute(f"insert into edits ({', '.join(row)}) values ({', '.join('?' * len(row))})", values)
