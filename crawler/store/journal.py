"""The rows that an edit writes, as they were before and after, so that any edit can be taken back."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from crawler.store.database import Database
from crawler.store.state import MIN_RELEVANCE, TITLES

Row = dict[str, Any]

UNSAVED = 0  # the change of an edit that is under way

# The tables that edits write to, each with its key and then the columns that they may change.
_WATCHED = {
    "categories": "id parent_id name description origin evidence",  # paths follow from these
    "pages": "id category_id confidence relevance pinned excluded title description reworded listed_at",
    "examples": "id category_id origin page_id url sections teaches",
    "seeds": "id url_id category_id role named",
    "given_paths": "path category_id",
    "declined": "category_id page_id",
    "suggestions": "id name evidence declined",
    "suggested": "page_id suggestion_id place",
    "edits": "id",
    "settings": "name value",
}
_EVENTS = {"insert": (None, "new"), "update": ("old", "new"), "delete": ("old", None)}
_CHOICES = f"('{TITLES.name}', '{MIN_RELEVANCE.name}')"  # the other settings are not the editor's


@contextmanager
def journaled(db: Database) -> Iterator[None]:
    """Note what this connection writes. It must be in a transaction, whose rollback ends that too."""
    for table in _WATCHED:
        for event, (before, after) in _EVENTS.items():
            db.execute(
                f"""create temp trigger {table}_{event} after {event} on main.{table}
                {f"when {before or after}.name in {_CHOICES}" if table == "settings" else ""}
                begin
                    insert into journal (change_id, table_name, before, after)
                    values ({UNSAVED}, '{table}', {_as_json(table, before)}, {_as_json(table, after)});
                end"""
            )
    yield
    for table in _WATCHED:
        for event in _EVENTS:
            db.execute(f"drop trigger temp.{table}_{event}")
    db.execute("delete from journal where change_id = ? and before is after", [UNSAVED])


def has_unsaved(db: Database) -> bool:
    return bool(db.execute("select 1 from journal where change_id = ?", [UNSAVED]).fetchone())


def save_as(db: Database, change: int) -> None:
    db.execute("update journal set change_id = ? where change_id = ?", [change, UNSAVED])


def latest_edit(db: Database) -> int | None:
    """The change that can be undone next."""
    latest: int | None = db.execute("select max(change_id) from journal").fetchone()[0]
    return latest


def forget_all(db: Database) -> None:
    db.execute("delete from journal")


def revert(db: Database, change: int) -> list[int]:
    """Put back what an edit changed, and leave what runs have done since. Paths are stale afterwards.

    Returns the categories that it added, the lowest first. They are still there, and may have pages by now.
    """
    sql = "select table_name, before, after from journal where change_id = ? order by id desc"
    added = []
    for table, *texts in db.execute(sql, [change]).fetchall():
        before, after = (text and json.loads(text) for text in texts)
        if before and after:
            _update(db, table, before, after)
        elif before:
            stand_in = {"path": f"/{before['id']}"} if table == "categories" else {}
            _insert(db, table, before | stand_in)
        elif table == "categories":
            added.append(after["id"])
        else:
            db.execute(f"delete from {table} where {_same_key(table)}", after)
    db.execute("delete from journal where change_id = ?", [change])
    # A crawl may have withdrawn a category that it was trying out.
    db.execute("delete from examples where category_id not in (select id from categories)")
    return added


def _as_json(table: str, row: str | None) -> str:
    # JSON would round a real number, which its quoted form does not.
    values = (
        f"'{it}', iif(typeof({row}.{it}) = 'real', quote({row}.{it}), {row}.{it})"
        for it in _WATCHED[table].split()
    )
    return f"json_object({', '.join(values)})" if row else "null"


def _same_key(table: str) -> str:
    columns = _WATCHED[table].split()
    return " and ".join(f"{it} = :{it}" for it in columns[: 2 if table == "declined" else 1])


def _insert(db: Database, table: str, row: Row) -> None:
    values = ", ".join(f":{column}" for column in row)
    db.execute(f"insert or ignore into {table} ({', '.join(row)}) values ({values})", row)


def _update(db: Database, table: str, before: Row, after: Row) -> None:
    changes = {column: f":{column}" for column in before if before[column] != after[column]}
    condition = _same_key(table)
    if table == "pages" and "category_id" in changes:
        changes["category_id"] = "(select id from categories where id = :category_id)"
        condition += "" if after["pinned"] else " and not pinned"  # it has become a seed since
    assignments = ", ".join(f"{column} = {value}" for column, value in changes.items())
    db.execute(f"update or ignore {table} set {assignments} where {condition}", before)
