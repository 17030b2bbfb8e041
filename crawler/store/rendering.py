"""The hosts whose pages are built in the browser."""

from classifier.extract.junk import NEEDS_SCRIPTS
from crawler.store.database import Database
from crawler.store.frontier import recount


def rendered_hosts(db: Database) -> set[str]:
    return {host for (host,) in db.execute("select host from rendered")}


def note_rendered(db: Database, host: str) -> None:
    db.execute("insert or ignore into rendered values (?)", [host])


def forget_shells(db: Database) -> None:
    """Let the pages that were stored as empty shells be fetched again, now that there is a browser."""
    shells = "select id from pages where excluded = ? and not pinned"
    sql = f"update frontier set state = 'waiting', attempts = 0 where id in ({shells})"
    if db.execute(sql, [NEEDS_SCRIPTS]).rowcount:
        for table in ("sections", "markup", "fingerprints"):
            db.execute(f"delete from {table} where page_id in ({shells})", [NEEDS_SCRIPTS])
        db.execute(f"delete from pages where id in ({shells})", [NEEDS_SCRIPTS])
        recount(db)
