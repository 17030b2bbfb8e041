"""A file's tree, with what the user did to it, in terms that other files share.

Ids differ from file to file, so categories are matched by keys: a given path, or else an identity.
That is a slash, as no given path starts with one, and the evidence or path that it had before any edit.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from classifier.tree import CategoryTree
from crawler.store.categories import load_tree
from crawler.store.database import Database
from crawler.store.edit_log import Action, Edit, load_edits
from crawler.store.seeds import UNNAMED


@dataclass(frozen=True, slots=True)
class Outline:
    tree: CategoryTree
    ids: dict[str, int | None] = field(default_factory=dict)  # what each key now means; None if removed
    absorbed: set[str] = field(default_factory=set)  # the keys of categories that were merged into others
    passing: set[str] = field(default_factory=set)  # the identities that the next edit may change
    # What the user did to each category. A merge counts for its heir, and a filing for its destination.
    edits: defaultdict[int, set[Action]] = field(default_factory=lambda: defaultdict(set))
    evidence: dict[int, str | None] = field(default_factory=dict)

    def keys(self, id: int) -> list[str]:
        """A category's own."""
        return [key for key, meant in self.ids.items() if meant == id and key not in self.absorbed]

    def wanted(self) -> set[int]:
        """Every category but the grown ones that the user has had nothing to do with."""
        ends = (it.id for it in self.tree if it.origin == "given" or it.description or self.edits[it.id])
        return {id for end in ends for id in self.tree.lineage(end)}

    def identify(self, id: int, evidence: str | None, path: str) -> list[str]:
        """Give an identity to a category that has no key."""
        if self.keys(id):
            return []
        self.ids[key := f"/{evidence or path}".casefold()] = id
        self.absorbed.discard(key)
        return [key]

    def replay(self, edit: Edit) -> None:
        id, keys = edit.category_id, [key.casefold() for key in edit.keys]
        self.ids.update(dict.fromkeys(keys, id))
        if edit.action is Action.RESTORE:
            self.absorbed.difference_update(keys)
        if id and edit.before:
            self.identify(id, edit.before["evidence"], edit.before["path"])
        if edit.action in (Action.MERGE, Action.REMOVE):
            self._end(edit, [key for key, meant in self.ids.items() if meant == id] if id else keys)
        elif id and edit.action not in (Action.ADD, Action.DESCRIBE, Action.MATCH):
            self.edits[id].add(edit.action)

    def _end(self, edit: Edit, keys: list[str]) -> None:
        self.ids.update(dict.fromkeys(keys, edit.target_id))
        if edit.target_id:
            self.absorbed.update(keys)
            self.edits[edit.target_id].add(Action.MERGE)
        if Action.MOVE in self.edits[edit.category_id or 0]:  # its children went along, and now stand alone
            for child in edit.before["children"]:
                self.edits[child].add(Action.MOVE)


def load_outline(db: Database) -> Outline:
    outline = Outline(tree := load_tree(db), evidence=dict(db.execute("select id, evidence from categories")))
    for edit in load_edits(db):
        outline.replay(edit)
    outline.ids.update(db.execute("select path, category_id from given_paths"))
    outline.ids.update({key: None for key, id in outline.ids.items() if id not in tree})
    for id, evidence in outline.evidence.items():
        outline.passing.update(outline.identify(id, evidence, tree.path(id)))
    for (id,) in db.execute("select category_id from examples where origin = 'correction' and category_id"):
        outline.edits[id].add(Action.FILE)
    return outline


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


def add_given_path(db: Database, path: str, id: int | None) -> None:
    db.table("given_paths").insert({"path": path, "category_id": id}, ignore=True)
