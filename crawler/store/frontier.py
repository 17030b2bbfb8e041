"""The frontier's rows and the links between them."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from itertools import starmap
from operator import attrgetter

from crawler.store.database import Database

WAITING, DEFERRED, PRUNED, SKIPPED, FAILED, DONE = (
    "waiting",
    "deferred",
    "pruned",
    "skipped",
    "failed",
    "done",
)

UNJUDGED = 0.05  # the score of a link that no model has seen


@dataclass(slots=True, eq=False)
class Entry:
    """One URL. The columns are explained in the schema."""

    id: int
    key: int
    url: str
    host: str
    state: str = WAITING
    reason: str | None = None
    score: float = 0.0
    parent_id: int | None = None
    anchor: str = ""
    depth: int = 0
    redirects: int = 0
    target_id: int | None = None
    attempts: int = 0
    family: str | None = None
    evidence: bytes | None = None


_NAMES = [field.name for field in fields(Entry)]
_SELECT = f"select {', '.join(f'frontier.{name}' for name in _NAMES)} from"
_CHANGING = [name for name in _NAMES if name not in ("id", "key", "host")]


def _entries(db: Database, clauses: str, *parameters: object) -> list[Entry]:
    return list(starmap(Entry, db.conn.execute(f"{_SELECT} {clauses}", parameters)))


def by_keys(db: Database, keys: Collection[int]) -> list[Entry]:
    return _entries(db, "json_each(?) cross join frontier on frontier.key = value", json.dumps(list(keys)))


def by_id(db: Database, id: int) -> Entry:
    return _entries(db, "frontier where id = ?", id)[0]


def best_waiting(db: Database, host: str, count: int) -> list[Entry]:
    return _entries(
        db, "frontier where host = ? and state = 'waiting' order by score desc limit ?", host, count
    )


def linked_from(db: Database, source_id: int) -> list[Entry]:
    return _entries(db, "links join frontier on id = links.target_id where source_id = ?", source_id)


def id_range(db: Database, after: int, count: int) -> list[Entry]:
    return _entries(db, "frontier where id > ? order by id limit ?", after, count)


def last_id(db: Database) -> int:
    return int(db.execute("select ifnull(max(id), 0) from frontier").fetchone()[0])


def host_bests(db: Database) -> list[tuple[str, float]]:
    """The best waiting score of each host, found with two index look-ups a host."""
    return db.execute(
        """with recursive hosts (name) as (
            select '' union all
            select (select min(host) from frontier where state = 'waiting' and host > name) from hosts
            where name is not null
        ) select name, (select max(score) from frontier where state = 'waiting' and host = name)
        from hosts where name != ''"""
    ).fetchall()


def count_waiting(db: Database) -> int:
    return int(db.execute("select total(count) from tally where state = 'waiting'").fetchone()[0])


def insert(db: Database, entries: Iterable[Entry]) -> None:
    sql = f"insert into frontier ({', '.join(_NAMES)}) values ({', '.join('?' * len(_NAMES))})"
    db.conn.executemany(sql, map(attrgetter(*_NAMES), entries))


def update(db: Database, entries: Iterable[Entry]) -> None:
    sql = f"update frontier set {', '.join(f'{name} = ?' for name in _CHANGING)} where id = ?"
    db.conn.executemany(sql, map(attrgetter(*_CHANGING, "id"), entries))


def adjust_tally(db: Database, changes: Mapping[tuple[str, str | None], int]) -> None:
    db.conn.executemany(
        "insert into tally values (?, ?, ?) on conflict do update set count = count + excluded.count",
        ((state, reason or "", change) for (state, reason), change in changes.items() if change),
    )


def insert_links(db: Database, links: Iterable[tuple[int, int, str, int]]) -> None:
    db.conn.executemany("insert or ignore into links values (?, ?, ?, ?)", links)


def reopen(db: Database, reasons: Collection[str], min_score: float, pruned_reason: str) -> None:
    """Start a run: what was put off or refused for these reasons waits again, under today's `min_score`."""
    db.execute(  # links that were out of scope were never scored
        """update frontier set state = 'deferred', score = iif(evidence is null, max(score, ?), score)
        where state = 'skipped' and reason in (select value from json_each(?))""",
        [UNJUDGED, json.dumps(list(reasons))],
    )
    changed = db.execute(
        """update frontier set
            state = iif(score < :least, 'pruned', 'waiting'), reason = iif(score < :least, :pruned, null)
        where state = 'deferred' or state = iif(score < :least, 'waiting', 'pruned')""",
        {"least": min_score, "pruned": pruned_reason},
    ).rowcount
    if changed:
        recount(db)


def recount(db: Database) -> None:
    db.execute("delete from tally")
    db.execute("insert into tally select state, ifnull(reason, ''), count(*) from frontier group by 1, 2")


def family_sizes(db: Database) -> dict[str, int]:
    """How many pages have been fetched from each suspected trap."""
    sql = "select family, count(*) from pages cross join frontier using (id) where family not null group by 1"
    return dict(db.execute(sql))


def count_pages(db: Database) -> int:
    return int(db.execute("select ifnull(max(sequence), 0) from pages").fetchone()[0])
