"""What growth reads from the directory, and the categories that it writes."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from classifier.tree import ROOT, Category, CategoryTree
from crawler.store.database import Database

_AMONG = "in (select value from json_each(?))"


class Listed(NamedTuple):
    id: int
    category: int
    pinned: bool


def sample_listed(db: Database, categories: Iterable[int], count: int = -1) -> list[Listed]:
    """Up to `count` pages of these categories. The choice depends on their URLs, not on when they came."""
    rows = db.execute(
        f"""select id, category_id, pinned from pages join frontier using (id)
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


def provisional_categories(db: Database) -> set[int]:
    sql = "select id from provisional join categories on id = category_id where origin = 'grown'"
    return {id for (id,) in db.execute(sql)}


def settle(db: Database, categories: Iterable[int]) -> None:
    """Keep these categories, their ids and their names for good."""
    db.execute(f"delete from provisional where category_id {_AMONG}", [json.dumps(list(categories))])


def withdraw(db: Database, categories: Iterable[int]) -> None:
    """Delete provisional categories and their examples. Their pages are left for the caller to refile."""
    ids = [json.dumps(list(categories))]
    db.execute(f"delete from examples where category_id {_AMONG}", ids)
    db.execute(f"delete from provisional where category_id {_AMONG}", ids)
    db.execute(f"delete from categories where id {_AMONG}", ids)


def add_grown(
    db: Database, tree: CategoryTree, id: int | None, parent: int, name: str, evidence: Mapping[str, object]
) -> int:
    """Add a provisional category to the database and the tree, with a new id or one just withdrawn."""
    path = name if parent == ROOT else f"{tree.path(parent)}/{name}"
    (added,) = db.execute(
        """insert into categories (id, parent_id, name, path, origin, evidence)
        values (?, ?, ?, ?, 'grown', ?) returning id""",
        [id, parent or None, name, path, json.dumps(evidence, ensure_ascii=False)],
    ).fetchone()
    db.execute("insert into provisional values (?)", [added])
    tree.insert(Category(added, parent, name, origin="grown"))
    return int(added)


def add_grown_examples(db: Database, category: int, pages: Iterable[int]) -> None:
    sql = "insert into examples (category_id, origin, page_id) values (?, 'grown', ?)"
    db.conn.executemany(sql, ((category, page) for page in pages))


def move_pages(db: Database, moves: Iterable[tuple[int, int | None, float | None]]) -> None:
    """Give listed pages, unless pinned, another category and confidence. Their relevance stays."""
    db.conn.executemany(
        "update pages set category_id = ?, confidence = ? where id = ? and category_id and not pinned",
        ((category, confidence, id) for id, category, confidence in moves),
    )


def hand_up(db: Database, category: int, parent: int) -> None:
    """Move the pages of a withdrawn category to another that exists."""
    db.execute("update pages set category_id = ? where category_id = ?", [parent, category])
