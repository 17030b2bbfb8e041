"""What the user should look at: pages near a boundary, and categories that they have not seen."""

import json
from collections.abc import Sequence

from crawler.store.database import Database

SURE_OF_CATEGORY = 0.7  # higher puts more pages in the queue. The most doubtful come first either way

_UNDECIDED = "from pages indexed by pages_quality where excluded is null and not pinned"
_UNSURE = f"{_UNDECIDED} and category_id is not null and confidence < {SURE_OF_CATEGORY}"


def count_unsure(db: Database) -> int:
    return int(db.execute(f"select count(*) {_UNSURE}").fetchone()[0])


def unsure_ids(db: Database, limit: int, offset: int = 0) -> list[int]:
    """Listed pages that may be in the wrong category."""
    return [
        id
        for (id,) in db.execute(
            f"select id {_UNSURE} order by confidence, id limit ? offset ?", [limit, offset]
        )
    ]


def nearest_to_even(db: Database, limit: int) -> list[int]:
    """The pages that are most nearly as likely to be on topic as not."""
    sql = f"select id {_UNDECIDED} and relevance not null order by abs(relevance - 0.5), id limit ?"
    return [id for (id,) in db.execute(sql, [limit])]


def undecided(db: Database, ids: Sequence[int]) -> set[int]:
    sql = """select id from pages
        where id in (select value from json_each(?)) and excluded is null and not pinned"""
    return {id for (id,) in db.execute(sql, [json.dumps(ids)])}


def judged_relevances(db: Database) -> list[float]:
    """Of all pages that could be listed. Those that the user filed have 0 or 1."""
    sql = "select relevance from pages indexed by pages_quality where excluded is null and relevance not null"
    return [relevance for (relevance,) in db.execute(sql)]


def unreviewed_categories(db: Database) -> list[int]:
    sql = """select id from categories where origin = 'grown'
        except select category_id from edits where action in ('keep', 'rename', 'move') order by 1"""
    return [id for (id,) in db.execute(sql)]
