"""The category tree in the database."""

import json
from typing import Any

from classifier.tree import ROOT, Category, CategoryTree, Origin, split_path
from crawler.store.database import Database


def load_tree(db: Database) -> CategoryTree:
    sql = "select id, ifnull(parent_id, ?), name, description, origin from categories order by id"
    return CategoryTree(Category(*row) for row in db.execute(sql, [ROOT]))


def existing_categories(db: Database) -> list[int]:
    return [id for (id,) in db.execute("select id from categories")]


def add_category(
    db: Database,
    tree: CategoryTree,
    parent: int,
    name: str,
    origin: Origin = "given",
    evidence: str | None = None,
) -> int:
    """Add a category to both the database and the tree."""
    path = name if parent == ROOT else f"{tree.path(parent)}/{name}"
    row = {"parent_id": parent or None, "name": name, "path": path, "origin": origin, "evidence": evidence}
    id = db.table("categories").insert(row).last_rowid
    assert id
    tree.insert(Category(id, parent, name, origin=origin))
    return id


def given_category(db: Database, tree: CategoryTree, path: str, description: str = "") -> int | None:
    """The category that a seed or example means by this path, made if it is new.

    The answer follows the user's renames, moves and merges, and is None if they removed the category.
    """
    id, names = ROOT, split_path(path)
    for depth, name in enumerate(names, start=1):
        spelled = "/".join(names[:depth]).casefold()
        known = db.execute("select category_id from given_paths where path = ?", [spelled]).fetchone()
        if known is None:
            id = tree.child(id, name) or add_category(db, tree, id, name)
            db.table("given_paths").insert({"path": spelled, "category_id": id})
            update_category(db, id, origin="given")
        elif known[0] is not None:
            id = known[0]
        elif depth == len(names):
            return None
    if description and id:
        update_category(db, id, description=description)
    return id or None


def update_category(db: Database, id: int, **columns: object) -> None:
    """After a new name or parent, paths are stale until `rewrite_paths`."""
    db.table("categories").update(id, columns)


def rewrite_paths(db: Database) -> None:
    tree = load_tree(db)
    stale = [id for id, path in db.execute("select id, path from categories") if path != tree.path(id)]
    # Paths are unique at every step, and one category may be taking the path that another leaves.
    db.conn.executemany("update categories set path = '/' || id where id = ?", [(id,) for id in stale])
    db.conn.executemany("update categories set path = ? where id = ?", [(tree.path(id), id) for id in stale])


def load_evidence(db: Database, id: int) -> dict[str, Any]:
    """Why a grown category was made: its `terms`, typical `pages` and `size` then. Empty for a given one."""
    return dict(json.loads(db.table("categories").get(id)["evidence"] or "{}"))
