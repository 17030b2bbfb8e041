"""Counts that say how a crawl stands."""

from dataclasses import dataclass

from crawler.store.database import Database
from crawler.store.state import ENTRIES


@dataclass(frozen=True, slots=True)
class Status:
    pages: int
    listed: int
    hosts: int  # with listed pages
    categories: int
    grown: int
    waiting: int
    deferred: int  # to the next run
    unlisted: dict[str, int]  # pages, by reason
    unfetched: dict[str, int]  # URLs that gave no page, by reason
    entries: str = "pages"  # or sites
    shells: int = 0  # pages that need a browser, and were read without one


def load_status(db: Database) -> Status:
    unlisted = """select ifnull(excluded, 'off topic'), count(*) from pages
        where excluded not null or category_id is null group by 1 order by 2 desc"""
    urls = db.execute("select state, reason, count from tally where count order by count desc").fetchall()
    unfetched: dict[str, int] = {}
    for state, reason, count in urls:
        if state not in ("waiting", "done"):
            unfetched[reason] = unfetched.get(reason, 0) + count
    return Status(
        db.execute("select count(*) from pages").fetchone()[0],
        *db.execute("select count(*), count(distinct host) from directory").fetchone(),
        *db.execute("select count(*), count(nullif(origin, 'given')) from categories").fetchone(),
        sum(count for state, _, count in urls if state == "waiting"),
        sum(count for state, _, count in urls if state == "deferred"),
        dict(db.execute(unlisted)),
        unfetched,
        ENTRIES.get(db),
        db.table("shells").count,
    )  # type: ignore[call-arg]


def final_fields(db: Database, page_id: int) -> dict[str, object] | None:
    """What the directory says of a page; None if it is not listed."""
    sql = "select url, title, category, confidence, description from directory where page_id = ?"
    return next(db.query(sql, [page_id]), None)
