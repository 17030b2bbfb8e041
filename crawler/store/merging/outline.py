"""A file's tree, with what the user did to it, in terms that other files share.

Ids differ from file to file, so categories are matched by keys: a given path, or else an identity
(see the `identities` table), which starts with a slash as no given path does.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from classifier.tree import CategoryTree
from crawler.store.categories import load_tree
from crawler.store.database import Database
from crawler.store.seeds import UNNAMED

NAME, PARENT, HEIR, KEPT = "name", "parent", "heir", "kept"


@dataclass(frozen=True, slots=True)
class Outline:
    tree: CategoryTree
    ids: dict[str, int | None]  # the category that each key now means; None if it was removed
    absorbed: set[str]  # the keys of categories that were merged into others
    keys: dict[int, list[str]]  # each category's other keys, its own
    edits: defaultdict[int, set[str]]  # the aspects of each category that the user chose
    approved: set[int]
    corrected: set[int]  # categories in which the user filed pages
    evidence: dict[int, str | None]

    def wanted(self) -> set[int]:
        """Every category but the grown ones that the user has had nothing to do with."""
        chosen = {*(id for id, edits in self.edits.items() if edits), *self.approved, *self.corrected}
        ends = (it.id for it in self.tree if it.origin == "given" or it.description or it.id in chosen)
        return {id for end in ends for id in self.tree.lineage(end)}


def load_outline(db: Database) -> Outline:
    tree = load_tree(db)
    stored = db.execute("select path, category_id from given_paths union all select * from identities")
    ids = {key.casefold(): id if id in tree else None for key, id in stored}
    absorbed = {key.casefold() for (key,) in db.execute("select key from absorbed")}
    keys, edits = defaultdict(list), defaultdict(set)
    for key, id in ids.items():
        if id and key not in absorbed:
            keys[id].append(key)
    evidence = dict(db.execute("select id, evidence from categories"))
    for id in sorted(evidence.keys() - keys.keys()):
        key = f"/{evidence[id] or tree.path(id)}".casefold()
        ids[key], keys[id] = id, [key]
        absorbed.discard(key)
    for id, aspect in db.execute("select category_id, aspect from edited"):
        edits[id].add(aspect)
    approved = {id for (id,) in db.execute("select category_id from approved")}
    corrected = {id for (id,) in db.execute("select category_id from examples where origin = 'correction'")}
    return Outline(tree, ids, absorbed, dict(keys), edits, approved, corrected, evidence)


def hallmarks(db: Database) -> set[str | int]:
    """Crawls of one tree share some of these: the given paths, and the seeds of a crawl from bare URLs."""
    paths = db.execute(
        """select path from given_paths where path != ?
        union select path from categories where origin = 'given'""",
        [UNNAMED],
    )
    bare = db.execute(
        """select key from seeds join frontier on frontier.id = url_id
        where category_id is null and role = 'example'"""
    )
    return {path.casefold() for (path,) in paths} | {key for (key,) in bare}


def add_key(db: Database, key: str, id: int | None, *, absorbed: bool = False) -> None:
    """Say what a key means here, unless it has a meaning already."""
    table = "identities" if key.startswith("/") else "given_paths"
    db.execute(f"insert or ignore into {table} values (?, ?)", [key, id])
    if absorbed:
        db.execute("insert or ignore into absorbed values (?)", [key])


def pass_identities(db: Database, id: int, heir: int) -> None:
    db.execute("insert or ignore into absorbed select identity from identities where category_id = ?", [id])
    db.execute("update identities set category_id = ? where category_id = ?", [heir, id])


def add_edits(db: Database, id: int, aspects: Iterable[str]) -> None:
    db.conn.executemany("insert or ignore into edited values (?, ?)", ((id, it) for it in aspects))


def forget_edit(db: Database, id: int, aspect: str) -> None:
    db.execute("delete from edited where category_id = ? and aspect = ?", [id, aspect])


def make_given(db: Database, id: int) -> None:
    db.execute("update categories set origin = 'given' where id = ? and origin != 'given'", [id])
