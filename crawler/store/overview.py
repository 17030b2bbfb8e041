"""How a crawl has gone, in figures."""

from dataclasses import dataclass

from crawler.store.database import Database
from crawler.store.status import Status, load_status

POINTS = 60  # on the chart of the on-topic share
LEAST_STEP = 10  # pages behind each point: fewer follow the crawl more closely, and jump about more
TOP_HOSTS = 12


@dataclass(frozen=True, slots=True)
class Overview:
    status: Status
    on_topic: int
    shares: list[float]  # on topic, in each successive stretch of pages
    last_fetch: str | None
    hosts: list[tuple[str, int]]  # with their numbers of listed pages


def load_overview(db: Database) -> Overview:
    status = load_status(db)
    sql = "select count(category_id), max(fetched_at), ifnull(max(sequence), 0) from pages"
    on_topic, last, end = db.execute(sql).fetchone()
    shares = db.execute(
        "select avg(category_id is not null) from pages group by sequence * ? / ? order by min(sequence)",
        [max(1, min(POINTS, status.pages // LEAST_STEP)), end + 1],
    )
    hosts = db.execute(
        "select host, count(*) from directory group by 1 order by 2 desc, 1 limit ?", [TOP_HOSTS]
    )
    return Overview(status, on_topic, [share for (share,) in shares], last, hosts.fetchall())
