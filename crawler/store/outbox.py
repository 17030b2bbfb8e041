"""Messages for other workers that Redis has not yet confirmed."""

from collections.abc import Iterable

from crawler.store.database import Database

BATCH = 200


def add(db: Database, messages: Iterable[tuple[int, str]]) -> None:
    db.conn.executemany("insert into outbox (worker, message) values (?, ?)", list(messages))


def oldest(db: Database) -> dict[int, tuple[int, str]]:
    rows = db.conn.execute("select id, worker, message from outbox order by id limit ?", [BATCH])
    return {id: (worker, message) for id, worker, message in rows}


def remove(db: Database, through: int) -> None:
    db.conn.execute("delete from outbox where id <= ?", [through])
