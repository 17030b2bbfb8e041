"""The category tree in the database."""

import json
from collections.abc import Mapping

from classifier.tree import ROOT, Category, CategoryTree, Origin, split_path
from crawler.store.database import Database


def load_tree(db: Database) -> CategoryTree:
    sql = "select id, ifnull(parent_id, ?), name, description, origin from categories order by id"
    return CategoryTree(Category(*row) for row in db.execute(sql, [ROOT]))


def add_category(
    db: Database,
    tree: CategoryTree,
    parent: int,
    name: str,
    origin: Origin = "given",
    evidence: Mapping[str, object] | None = None,
) -> int:
    """Add a category to both the database and the tree."""
    path = name if parent == ROOT else f"{tree.path(parent)}/{name}"
    (id,) = db.execute(
        """insert into categories (parent_id, name, path, origin, evidence)
        values (?, ?, ?, ?, ?) returning id""",
        [parent or None, name, path, origin, json.dumps(evidence, ensure_ascii=False) if evidence else None],
    ).fetchone()
    tree.insert(Category(id, parent, name, origin=origin))
    return int(id)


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
            db.execute("insert into given_paths values (?, ?)", [spelled, id])
            db.execute("update categories set origin = 'given' where id = ?", [id])
        elif known[0] is not None:
            id = known[0]
        elif depth == len(names):
            return None
    if description:
        db.execute("update categories set description = ? where id = ?", [description, id])
    return id or None


def page_counts(db: Database) -> dict[int, int]:
    """How many pages are listed directly in each category."""
    return dict(db.execute("select category_id, count(*) from directory group by category_id"))
