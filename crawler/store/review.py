"""What the user should look at: pages near a boundary, and categories that they have not seen."""

from crawler.store.database import Database

# Wider bounds put more pages in the queue. The most doubtful come first either way.
SURE_OF_CATEGORY = 0.7
SURELY_ON_TOPIC, SURELY_OFF_TOPIC = 0.7, 0.3

_UNDECIDED = "from pages indexed by pages_quality where excluded is null and not pinned"
_QUEUES = {
    "category": (f"category_id is not null and confidence < {SURE_OF_CATEGORY}", "confidence"),
    "listed": (f"category_id is not null and relevance < {SURELY_ON_TOPIC}", "relevance"),
    "unlisted": (f"category_id is null and relevance > {SURELY_OFF_TOPIC}", "relevance desc"),
}


def queue_lengths(db: Database) -> dict[str, int]:
    return {
        queue: db.execute(f"select count(*) {_UNDECIDED} and {condition}").fetchone()[0]
        for queue, (condition, _) in _QUEUES.items()
    }


def doubtful_ids(db: Database, queue: str, limit: int, offset: int = 0) -> list[int]:
    condition, order = _QUEUES[queue]
    sql = f"select id {_UNDECIDED} and {condition} order by {order}, id limit ? offset ?"
    return [id for (id,) in db.execute(sql, [limit, offset])]


def nearest_to_even(db: Database, limit: int) -> list[int]:
    """The pages that are most nearly as likely to be on topic as not."""
    sql = f"select id {_UNDECIDED} and relevance not null order by abs(relevance - 0.5), id limit ?"
    return [id for (id,) in db.execute(sql, [limit])]


def judged_relevances(db: Database) -> list[float]:
    """Of all pages that could be listed. Those that the user filed have 0 or 1."""
    sql = "select relevance from pages indexed by pages_quality where excluded is null and relevance not null"
    return [relevance for (relevance,) in db.execute(sql)]


def unreviewed_categories(db: Database) -> list[int]:
    sql = """select id from categories where origin = 'grown'
        except select category_id from edits where action = 'keep' order by 1"""
    return [id for (id,) in db.execute(sql)]
