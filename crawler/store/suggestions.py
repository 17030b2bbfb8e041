"""Groups of pages that fit no category. They are not listed until the user has decided on them."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from crawler.items import HELD
from crawler.store.database import Database

_PAGES = "select page_id from suggested where suggestion_id = :id"


class Suggestion(NamedTuple):
    id: int
    name: str
    pages: int
    evidence: dict[str, Any]  # as for a grown category, and the `home` in which its pages would be listed


def hold(db: Database, name: str, evidence: Mapping[str, object], pages: Sequence[int]) -> None:
    """Add a suggestion with these pages, the most typical first; or add them to the one of that name."""
    id = next((it.id for it in load_suggestions(db) if it.name.casefold() == name.casefold()), None)
    if id is None:
        row = {"name": name, "evidence": json.dumps(evidence, ensure_ascii=False)}
        id = db.table("suggestions").insert(row).last_rowid
    db.execute(
        """insert or replace into suggested select ?, wanted.key, pages.id
        from json_each(?) wanted join pages on pages.id = value where excluded is null and not pinned""",
        [id, json.dumps(pages)],
    )
    db.execute(f"update pages set excluded = :held where id in ({_PAGES})", {"id": id, "held": HELD})


def load_suggestions(db: Database) -> list[Suggestion]:
    rows = db.execute(
        """select id, name, count(*), evidence from suggestions join suggested on suggestion_id = id
        where not declined group by id"""
    )
    return [Suggestion(id, name, count, json.loads(evidence)) for id, name, count, evidence in rows]


def release(db: Database, id: int) -> list[int]:
    """End a suggestion, and list its pages where the model filed them. Returns them, most typical first."""
    pages = [page for (page,) in db.execute(f"{_PAGES} order by place", {"id": id})]
    sql = f"update pages set excluded = nullif(excluded, :held) where id in ({_PAGES})"
    db.execute(sql, {"id": id, "held": HELD})
    db.execute("delete from suggested where suggestion_id = ?", [id])
    return pages


def decline(db: Database, id: int, pages: Sequence[int]) -> None:
    """So that growth gathers neither these pages again, nor others under this name."""
    db.table("suggestions").update(id, {"declined": 1})
    db.conn.executemany("insert or ignore into declined values (?, ?)", ((-id, page) for page in pages))


def release_page(db: Database, page_id: int) -> None:
    db.execute("update pages set excluded = null where id = ? and excluded = ?", [page_id, HELD])
    db.execute("delete from suggested where page_id = ?", [page_id])


def release_all(db: Database) -> None:
    db.execute("update pages set excluded = null where excluded = ?", [HELD])
    db.execute("delete from suggested")


def suggestion_of(db: Database, page_id: int) -> str | None:
    sql = "select name from suggested join suggestions on id = suggestion_id where page_id = ?"
    return next((name for (name,) in db.execute(sql, [page_id])), None)
