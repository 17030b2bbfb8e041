"""The user's edits to the tree and to where pages are filed."""

import json
from collections.abc import Iterable

from classifier.tree import CategoryTree
from crawler.store.database import Database
from crawler.store.suggestions import release_page


def restore_path(db: Database, tree: CategoryTree, id: int) -> bool:
    """Let seeds mean this category again, if the user once removed one at its path."""
    sql = "update given_paths set category_id = ? where path = ? and category_id is null"
    return db.execute(sql, [id, tree.path(id).casefold()]).rowcount > 0


def decline(db: Database, id: int) -> None:
    """Remember which pages a category held, so that growth does not gather them again."""
    db.execute(
        """insert or ignore into declined
        select category_id, id from pages where category_id = :id and excluded is null
        union select category_id, page_id from examples where category_id = :id and page_id""",
        {"id": id},
    )


def forget_examples(db: Database, id: int, heir: int) -> None:
    """Drop what taught a category, corrections aside. Seeds that name it are ignored from now on.

    The examples that growth chose pass to the heir, so that their like does not go to the categories nearby.
    """
    db.execute(
        "update examples set category_id = :heir where category_id = :id and origin = 'grown' and :heir",
        {"id": id, "heir": heir},
    )
    db.execute("delete from examples where category_id = ? and origin != 'correction'", [id])
    db.execute("delete from seeds where category_id = ?", [id])
    db.execute("update given_paths set category_id = null where category_id = ?", [id])
    db.execute(
        """update pages set
            (category_id, pinned) = (
                select ifnull(min(category_id), :id), count(*) > 0 from examples
                where page_id = pages.id and origin != 'grown'
            )
        where category_id = :id and pinned
            and id not in (select page_id from examples where origin = 'correction')""",
        {"id": id},
    )


def hand_over(db: Database, source: int, target: int) -> None:
    """Give the pages, examples, seeds and spellings of one category to another."""
    for table in ("pages", "examples", "seeds", "given_paths"):
        db.execute(f"update or ignore {table} set category_id = ? where category_id = ?", [target, source])
    db.execute(
        "update categories set origin = 'given' where id = ? and id in (select category_id from given_paths)",
        [target],
    )


def delete_category(db: Database, id: int) -> None:
    """Delete a category's row and all that still refers to it, but not its children."""
    db.execute(
        "update pages set category_id = null, confidence = null, pinned = 0 where category_id = ?", [id]
    )
    for table in ("examples", "seeds", "provisional"):
        db.table(table).delete_where("category_id = ?", [id])
    db.table("categories").delete(id)


def correct(db: Database, page_id: int, category_id: int | None, *, teaches: bool = True) -> bool:
    """Pin a page where the user filed it, and make it an example. False if there is no such page."""
    updated = db.execute(
        """update pages set category_id = ?, confidence = 1, relevance = ?, pinned = 1,
            excluded = nullif(excluded, 'index page') where id = ?""",
        [category_id, float(category_id is not None), page_id],
    ).rowcount
    if updated:
        db.execute("delete from examples where page_id = ? and origin in ('correction', 'grown')", [page_id])
        sql = "insert into examples (category_id, origin, page_id, teaches) values (?, 'correction', ?, ?)"
        db.execute(sql, [category_id, page_id, teaches])
        release_page(db, page_id)
    return bool(updated)


def exclusion(db: Database, page_id: int) -> str | None:
    """Why a page is not listed whatever its topic, if that is so."""
    reason: str | None = db.table("pages").get(page_id)["excluded"]
    return reason


def pages_in(db: Database, categories: Iterable[int]) -> list[int]:
    """The listed ones, those that the model is surest of first."""
    sql = """select id from pages where category_id in (select value from json_each(?)) and excluded is null
        order by pinned, confidence desc"""
    return [id for (id,) in db.execute(sql, [json.dumps(list(categories))])]


def fileable_urls(db: Database) -> Iterable[tuple[int, str]]:
    """The pages that are listed, or would be if they were on topic or reviewed."""
    return db.execute(
        "select id, url from pages where excluded is null or id in (select page_id from suggested)"
    )


def reword(db: Database, page_id: int, title: str | None, description: str | None) -> None:
    """From now on, no run changes either."""
    db.execute(
        """update pages set title = ifnull(?, title), description = ifnull(?, description), reworded = 1
        where id = ?""",
        [title, description, page_id],
    )


def is_in_use(db: Database, id: int) -> bool:
    """Whether seeds or examples of the user's name a category."""
    sql = """select 1 from given_paths where category_id = :id
        union all select 1 from examples where category_id = :id and origin != 'grown'"""
    return bool(db.execute(sql, {"id": id}).fetchone())


def twins(db: Database) -> list[tuple[int, int]]:
    """Pairs of a category and an older one with the same parent and name."""
    first: dict[tuple[int | None, str], int] = {}
    rows = db.execute("select id, parent_id, name from categories order by id").fetchall()
    return [
        (id, old)
        for id, parent, name in rows
        if (old := first.setdefault((parent, name.casefold()), id)) != id
    ]
