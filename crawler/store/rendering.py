"""The hosts whose pages are built in the browser, and the pages that are yet to be."""

from crawler.items import Visit
from crawler.store.database import Database
from crawler.store.frontier import recount


def rendered_hosts(db: Database) -> set[str]:
    return {host for (host,) in db.execute("select host from rendered")}


def note_rendering(db: Database, visit: Visit) -> None:
    if visit.is_rendered:
        db.execute("insert or ignore into rendered values (?)", [visit.candidate.host])
    if visit.is_shell:
        db.execute("insert or ignore into shells values (?)", [visit.candidate.id])


def reopen_shells(db: Database) -> bool:
    """Let the pages that were stored as shells be fetched again, now that there is a browser. True if any."""
    if not db.execute("update frontier set state = 'waiting', attempts = 0 where id in shells").rowcount:
        return False
    db.execute("delete from fingerprints where page_id in shells")  # or each would be a copy of itself
    db.execute("delete from shells")
    recount(db)
    return True
