"""How a crawl has gone, in figures."""

from dataclasses import dataclass

from crawler.store.database import Database

POINTS = 60  # on the chart of the on-topic share
LEAST_STEP = 10  # pages behind each point: fewer follow the crawl more closely, and jump about more
TOP = 12

Counts = list[tuple[str, int]]


@dataclass(frozen=True, slots=True)
class Overview:
    fetched: int
    on_topic: int
    waiting: int
    shares: list[float]  # on topic, in each successive stretch of pages
    first_fetch: str | None
    last_fetch: str | None
    hosts: Counts  # by listed pages
    unfetched: Counts  # URLs that gave no page, by reason
    unlisted: Counts  # pages, by reason


def load_overview(db: Database) -> Overview:
    sql = "select count(*), count(category_id), min(fetched_at), max(fetched_at), max(sequence) from pages"
    fetched, on_topic, first, last, end = db.execute(sql).fetchone()
    stretches = max(1, min(POINTS, fetched // LEAST_STEP))
    shares = db.execute(
        "select avg(category_id is not null) from pages group by sequence * ? / ? order by min(sequence)",
        [stretches, (end or 0) + 1],
    )
    return Overview(
        fetched=fetched,
        on_topic=on_topic,
        waiting=db.execute("select count(*) from frontier where state = 'waiting'").fetchone()[0],
        shares=[share for (share,) in shares],
        first_fetch=first,
        last_fetch=last,
        hosts=_commonest(db, "host", "pages where excluded is null and category_id is not null"),
        unfetched=_commonest(
            db,
            "ifnull(reason, state)",
            "frontier where state in ('pruned', 'skipped', 'deferred', 'failed')",
        ),
        unlisted=_commonest(
            db, "ifnull(excluded, 'off topic')", "pages where excluded is not null or category_id is null"
        ),
    )


def _commonest(db: Database, label: str, rows: str) -> Counts:
    return db.execute(
        f"select {label}, count(*) from {rows} group by 1 order by 2 desc, 1 limit {TOP}"
    ).fetchall()
