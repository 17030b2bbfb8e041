"""What growth reads from the directory, and the categories that it writes."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from classifier.tree import Category
from crawler.store.database import Database

_AMONG = "in (select value from json_each(?))"


class Listed(NamedTuple):
    id: int
    category: int
    pinned: bool
    sequence: int


def sample_listed(db: Database, categories: Iterable[int], count: int = -1) -> list[Listed]:
    """Up to `count` pages of these categories. The choice depends on their URLs, not on when they came."""
    rows = db.execute(
        f"""select id, category_id, pinned, sequence from pages join frontier using (id)
        where excluded is null and category_id {_AMONG} order by key limit ?""",
        [json.dumps(list(categories)), count],
    )
    return [Listed(*row) for row in rows]


def representatives(db: Database, category: int, least: int, most: int) -> list[int]:
    """A category's crawled examples, made up to the `least` number with the pages that it is surest of."""
    examples = db.execute(
        """select distinct pages.id from pages join frontier using (id) join examples on page_id = pages.id
        where pages.category_id = :id and examples.category_id = :id and excluded is null
        order by key limit :most""",
        {"id": category, "most": most},
    ).fetchall()
    sql = "select id from pages where category_id = ? and excluded is null order by confidence desc limit ?"
    surest = db.execute(sql, [category, least]).fetchall()
    return [id for (id,) in dict.fromkeys(examples + surest)][: max(least, len(examples))]


def taught_categories(db: Database) -> set[int]:
    return {id for (id,) in db.execute("select distinct category_id from examples where category_id")}


def declined_pages(db: Database) -> list[list[int]]:
    """For each category that the user removed or merged away, those of its pages that are still listed."""
    pages = defaultdict(list)
    for category, page in db.execute(
        """select declined.category_id, id from declined join pages on id = page_id join frontier using (id)
        where pages.category_id and excluded is null order by key"""
    ):
        pages[category].append(page)
    return list(pages.values())


def declined_names(db: Database) -> list[str]:
    sql = """select json_extract(before, '$.name') as name from edits
        where action in ('remove', 'merge') and name not null
        union select name from suggestions where declined"""
    return [name for (name,) in db.execute(sql)]


def provisional_categories(db: Database) -> set[int]:
    sql = "select id from provisional join categories on id = category_id where origin = 'grown'"
    return {id for (id,) in db.execute(sql)}


def settle(db: Database, categories: Iterable[int]) -> None:
    """Keep these categories, their ids and their names for good."""
    db.execute(f"delete from provisional where category_id {_AMONG}", [json.dumps(list(categories))])


def next_category_id(db: Database) -> int:
    return 1 + int(
        db.execute("select total(seq) from sqlite_sequence where name = 'categories'").fetchone()[0]
    )


def save_grown(
    db: Database, category: Category, evidence: Mapping[str, object], pages: Iterable[int]
) -> None:
    """Add a provisional category, or renew one, with these examples. Its path is stale for now."""
    id = category.id
    row = {"id": id, "parent_id": category.parent or None, "name": category.name, "path": f"/{id}"}
    row |= {"origin": "grown", "evidence": json.dumps(evidence, ensure_ascii=False)}
    db.table("categories").upsert(row, pk="id")
    db.table("provisional").insert({"category_id": id}, ignore=True)
    db.table("examples").delete_where("category_id = ?", [id])
    db.table("examples").insert_all({"category_id": id, "origin": "grown", "page_id": it} for it in pages)


def adopt(db: Database, id: int, pages: Iterable[int], examples: Iterable[int]) -> None:
    """Give a new category these pages, and some of them as its examples."""
    db.conn.executemany("update pages set category_id = ? where id = ?", ((id, page) for page in pages))
    sql = "insert into examples (category_id, origin, page_id) values (?, 'grown', ?)"
    db.conn.executemany(sql, ((id, page) for page in examples))


def move_pages(db: Database, moves: Iterable[tuple[int, int | None, float | None]]) -> None:
    """Give listed pages, unless pinned, another category and confidence. Their relevance stays."""
    db.conn.executemany(
        "update pages set category_id = ?, confidence = ? where id = ? and category_id and not pinned",
        ((category, confidence, id) for id, category, confidence in moves),
    )


def hand_up(db: Database, category: int, parent: int) -> int:
    """Move the pages of a withdrawn category to another, or out of the tree. Returns how many."""
    sql = "update pages set category_id = ? where category_id = ?"
    return db.execute(sql, [parent or None, category]).rowcount
