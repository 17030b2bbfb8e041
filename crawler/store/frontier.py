"""The frontier's rows and the links between them."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields
from itertools import starmap
from operator import attrgetter

from crawler.items import SAMPLE_SCORE, SEED_SCORE, UNJUDGED, WEAK, Candidate
from crawler.store.database import Database

_NAMES = [field.name for field in fields(Candidate)]
_SELECT = f"select {', '.join(f'frontier.{name}' for name in _NAMES)} from"
_CHANGING = [name for name in _NAMES if name not in ("id", "key", "host")]


def _candidates(db: Database, clauses: str, *parameters: object) -> list[Candidate]:
    return list(starmap(Candidate, db.conn.execute(f"{_SELECT} {clauses}", parameters)))


def with_hops(starts: str) -> str:
    """The start of a query in which `hops (start, id)` has every URL that each start redirects through.

    `starts` selects a name for each and its first URL's id.
    """
    return f"""with recursive hops (start, id) as (
        {starts} union select start, target_id from hops join frontier using (id) where target_id not null
    )"""


def by_keys(db: Database, keys: Collection[int]) -> list[Candidate]:
    return _candidates(db, "json_each(?) cross join frontier on frontier.key = value", json.dumps(list(keys)))


def by_id(db: Database, id: int) -> Candidate:
    return _candidates(db, "frontier where id = ?", id)[0]


def best_waiting(db: Database, host: str, count: int) -> list[Candidate]:
    return _candidates(
        db, "frontier where host = ? and state = 'waiting' order by score desc limit ?", host, count
    )


def linked_from(db: Database, source_id: int) -> list[Candidate]:
    return _candidates(db, "links join frontier on id = links.target_id where source_id = ?", source_id)


def id_range(db: Database, after: int, count: int) -> list[Candidate]:
    return _candidates(db, "frontier where id > ? order by id limit ?", after, count)


def skipped_for(db: Database, reason: str, min_score: float) -> list[Candidate]:
    return _candidates(
        db, "frontier where state = 'skipped' and reason = ? and score >= ?", reason, min_score
    )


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


def requests_by_host(db: Database) -> list[tuple[str, bool, int]]:
    """For chosen links and for others, how many were requested. Seeds and redirects do not count."""
    sql = """select host, score >= ?, count(*) from frontier
        where attempts and depth and not redirects group by 1, 2"""
    return db.execute(sql, [SAMPLE_SCORE]).fetchall()


def count_waiting(db: Database) -> int:
    return int(db.execute("select total(count) from tally where state = 'waiting'").fetchone()[0])


def insert(db: Database, candidates: Iterable[Candidate]) -> None:
    sql = f"insert into frontier ({', '.join(_NAMES)}) values ({', '.join('?' * len(_NAMES))})"
    db.conn.executemany(sql, map(attrgetter(*_NAMES), candidates))


def update(db: Database, candidates: Iterable[Candidate]) -> None:
    sql = f"update frontier set {', '.join(f'{name} = ?' for name in _CHANGING)} where id = ?"
    db.conn.executemany(sql, map(attrgetter(*_CHANGING, "id"), candidates))


def adjust_tally(db: Database, changes: Mapping[tuple[str, str | None], int]) -> None:
    db.conn.executemany(
        "insert into tally values (?, ?, ?) on conflict do update set count = count + excluded.count",
        ((state, reason or "", change) for (state, reason), change in changes.items() if change),
    )


def insert_links(db: Database, links: Iterable[tuple[int, int, str, int]]) -> None:
    db.conn.executemany("insert or ignore into links values (?, ?, ?, ?)", links)


def reopen(db: Database, reasons: Collection[str], min_score: float) -> None:
    """Start a run: what was put off or refused for these reasons waits again, under today's `min_score`."""
    db.execute(  # links that were out of scope were never scored
        """update frontier set state = 'deferred', score = iif(evidence is null, max(score, ?), score)
        where state = 'skipped' and reason in (select value from json_each(?))""",
        [UNJUDGED, json.dumps(list(reasons))],
    )
    changed = db.execute(
        """update frontier set
            state = iif(score < :least, 'pruned', 'waiting'), reason = iif(score < :least, :pruned, null)
        where state = 'deferred' and not (score = :seed and attempts)
            or state = iif(score < :least, 'waiting', 'pruned')""",
        {"seed": SEED_SCORE, "least": min_score, "pruned": WEAK},
    ).rowcount
    if changed:
        recount(db)


def retry_seeds(db: Database, limit: int, *, dead_too: bool) -> None:
    """Let failed seeds wait again, the least tried first. Unless `dead_too`, dead ones get one more try."""
    sql = """update frontier set state = 'waiting', reason = null where id in (
        select id from frontier
        where score = ? and (state = 'deferred' or state = 'failed' and (? or attempts < 2))
        order by attempts, id limit ?
    )"""
    if db.execute(sql, [SEED_SCORE, dead_too, limit]).rowcount:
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
