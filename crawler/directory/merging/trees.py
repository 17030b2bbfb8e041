"""Bringing one file's tree, and the user's edits to it, into another's.

An edit beats no edit. Of two that contradict each other, the one that is already in the target stands.
"""

from collections.abc import Callable
from typing import NamedTuple

from classifier.errors import InputError
from classifier.tree import ROOT, Category
from crawler.directory import edits
from crawler.store.categories import add_category, load_tree, rewrite_paths, update_category
from crawler.store.curation import delete_category
from crawler.store.database import Database
from crawler.store.edit_log import Action, log_copy
from crawler.store.growth import settle
from crawler.store.merging.outline import Outline, add_given_path, load_outline


class Counterpart(NamedTuple):
    """What one of a source's categories is in the target."""

    id: int | None  # None if it was removed there, or is left to be grown again
    home: int | None  # itself, or else the nearest above it that the target has
    is_disputed: bool  # it took over a category that it has not in the target, so only new seeds count


def merge_tree(db: Database, theirs: Outline, overruled: Callable[[str], None]) -> dict[int, Counterpart]:
    """Edit the target's tree as the source's was edited. `overruled` hears of each edit that is not kept."""
    graft = _Graft(db, theirs, overruled)
    graft.compare()
    graft.add_new()
    graft.move()
    graft.dissolve()
    graft.rename()
    return graft.counterparts()


def clear_unreviewed(db: Database) -> None:
    """Delete the grown categories that the user has had nothing to do with, so that all can grow afresh."""
    outline = load_outline(db)
    wanted = outline.wanted()
    for category in outline.tree:
        if category.id not in wanted:
            delete_category(db, category.id)
    settle(db, wanted)


class _Graft:
    """A category that is to move or change goes by a stand-in name until the end, so that names can swap."""

    def __init__(self, db: Database, theirs: Outline, overruled: Callable[[str], None]) -> None:
        self._db, self._theirs, self._overruled = db, theirs, overruled
        self._ours = load_outline(db)  # as it was
        wanted = theirs.wanted()
        self._wanted = [category for category in theirs.tree if category.id in wanted]
        self._ids: dict[int, int | None] = {ROOT: ROOT}  # ours for theirs
        self._names: dict[int, str] = {}  # due to those that have a stand-in
        self._keys = self._ours.ids.keys() - self._ours.passing  # that are on record here
        self._moves: list[Category] = []
        self._endings: list[tuple[str, int | None]] = []  # a key, and their heir if it was merged
        self._disputed: set[int] = set()

    def compare(self) -> None:
        """Decide what becomes of each category that both files know."""
        for category in self._wanted:
            known = [key for key in self._theirs.keys(category.id) if key in self._ours.ids]
            if known:
                self._compare(category, min(known, key=self._has_ended))
        for key, heir in self._theirs.ids.items():
            if key in self._ours.ids and (heir is None or key in self._theirs.absorbed):
                self._compare_ending(key, heir)

    def _compare(self, category: Category, key: str) -> None:
        id = self._ids[category.id] = self._ours.ids[key]
        done, path = self._theirs.edits[category.id], self._theirs.tree.path(category.id)
        if id is None or self._has_ended(key):
            if done - {Action.KEEP, Action.FILE} and (id is None or done & {Action.RENAME, Action.MOVE}):
                self._overruled(f"{path!r} was edited, but {self._fate(key)}.")
            return
        ours, our_edits, our_path = self._ours.tree[id], self._ours.edits[id], self._ours.tree.path(id)
        if Action.RENAME in done and category.name != ours.name:
            if Action.RENAME in our_edits:
                self._overruled(f"{our_path!r} keeps its name, and is not renamed {category.name!r}.")
            else:
                self._set_aside(id, category.name)
        if Action.MOVE in done and self._ids.get(category.parent) != ours.parent:
            if Action.MOVE in our_edits or self._ids.get(category.parent, ROOT) is None:
                self._overruled(f"{our_path!r} stays where it is, and is not moved to {path!r}.")
            else:
                self._set_aside(id, self._names.get(id, ours.name))
                self._moves.append(category)
        if ours.description and category.description not in ("", ours.description):
            self._overruled(f"{our_path!r} keeps its description, not {category.description!r}.")
        self._adopt(category, id, ours)

    def _compare_ending(self, key: str, heir: int | None) -> None:
        """The source has removed the category of this key, or merged it into `heir`."""
        id = self._ours.ids[key]
        if self._is_agreed(key, heir):
            return
        done = self._ours.edits[id or ROOT]
        if heir:  # a merge loses no page, so only a choice about the category itself speaks against it
            is_defended = bool(done & {Action.RENAME, Action.MOVE, Action.RESTORE}) or self._ids.get(
                heir, ROOT
            ) in (None, id)
        else:
            is_defended = bool(done)
        if id is None or self._has_ended(key) or is_defended:
            self._refuse_ending(key, heir)
        else:
            self._set_aside(id, self._names.get(id, self._ours.tree[id].name))
            self._endings.append((key, heir))

    def _is_agreed(self, key: str, heir: int | None) -> bool:
        if not self._has_ended(key):
            return False
        if key.startswith("/"):  # an identity does not always tell a merge from a removal
            return True
        return self._ours.ids[key] == (heir and self._ids.get(heir, ROOT))

    def _refuse_ending(self, key: str, heir: int | None) -> None:
        id = self._ours.ids[key]
        name = key if id is None or self._has_ended(key) else self._ours.tree.path(id)
        what = f"merged into {self._theirs.tree.path(heir)!r}" if heir else "removed"
        why = self._fate(key) if self._has_ended(key) else "that contradicts an earlier edit, so it stays"
        self._overruled(f"{name!r} was {what}, but {why}.")
        if heir:
            self._disputed.add(heir)

    def _has_ended(self, key: str) -> bool:
        return self._ours.ids[key] is None or key in self._ours.absorbed

    def _fate(self, key: str) -> str:
        heir = self._ours.ids[key]
        return f"it stays merged into {self._ours.tree.path(heir)!r}" if heir else "it stays removed"

    def _set_aside(self, id: int, name: str) -> None:
        self._names[id] = name
        self._add_keys(id, self._ours.keys(id))
        update_category(self._db, id, name=_stand_in(id))

    def _adopt(self, category: Category, id: int, ours: Category) -> None:
        """Carry over all but a category's name and place."""
        self._add_keys(id, self._theirs.keys(category.id))
        for action in sorted(self._theirs.edits[category.id] - self._ours.edits[id] - {Action.FILE}):
            log_copy(self._db, action, id)
        if category.description and not ours.description:
            update_category(self._db, id, description=category.description)
        if category.origin == "given" != ours.origin:
            update_category(self._db, id, origin="given")
        if Action.KEEP in self._theirs.edits[category.id]:
            settle(self._db, [id])

    def _add_keys(self, id: int | None, keys: list[str], action: Action = Action.MATCH) -> None:
        """Say what keys mean here, unless they have a meaning already."""
        if new := [key for key in keys if key not in self._keys]:
            self._keys.update(new)
            log_copy(self._db, action, id, new)
        for path in (key for key in new if not key.startswith("/")):
            add_given_path(self._db, path, id)

    def add_new(self) -> None:
        """Add the categories that only the source knows. One at a path that is taken is that category."""
        rewrite_paths(self._db)
        tree = load_tree(self._db)
        for category in self._wanted:
            if category.id not in self._ids:
                parent, evidence = self._home(category.parent), self._theirs.evidence[category.id]
                id = self._ids[category.id] = tree.child(parent, category.name) or add_category(
                    self._db, tree, parent, category.name, category.origin, evidence
                )
                self._adopt(category, id, tree[id])
        for key, heir in self._theirs.ids.items():
            if key not in self._ours.ids and (heir is None or key in self._theirs.absorbed):
                self._add_keys(heir and self._ids.get(heir), [key], Action.MERGE if heir else Action.REMOVE)

    def _home(self, theirs: int) -> int:
        id = self._ids.get(theirs)
        return self._home(self._theirs.tree[theirs].parent) if id is None else id

    def move(self) -> None:
        for category in self._moves:
            try:
                edits.move_category(self._db, self._home(category.id), self._home(category.parent))
            except InputError:
                path = self._theirs.tree.path(category.id)
                self._overruled(f"The move to {path!r} does not fit with earlier moves, and is not made.")

    def dissolve(self) -> None:
        """Merge and remove. One such edit can dissolve a child too, so each looks at the tree afresh."""
        for key, heir in self._endings:
            now = load_outline(self._db)
            id, heir_id = now.ids.get(key), heir and self._find(now, heir)
            if id and heir is None and key not in now.absorbed:
                edits.remove_category(self._db, id)
            elif id and heir_id and id != heir_id:
                try:
                    edits.merge_categories(self._db, id, heir_id)
                except InputError:  # the heir has been moved below it
                    log_copy(self._db, Action.RESTORE, id)
                    self._refuse_ending(key, heir)

    def rename(self) -> None:
        """Replace the stand-ins. Categories that end at one path become one."""
        for id, name in self._names.items():
            tree = load_tree(self._db)
            if id not in tree:
                continue
            if twin := tree.child(tree[id].parent, name):
                self._overruled(f"Two categories came to be at {name!r} in one parent, and are now one.")
                edits.merge_categories(self._db, id, twin)
            else:
                update_category(self._db, id, name=name)
        rewrite_paths(self._db)

    def _find(self, outline: Outline, theirs: int) -> int | None:
        return next(filter(None, map(outline.ids.get, self._theirs.keys(theirs))), None)

    def counterparts(self) -> dict[int, Counterpart]:
        now, found = load_outline(self._db), {ROOT: Counterpart(None, None, False)}
        for category in self._theirs.tree:
            id = self._find(now, category.id) if category.id in self._ids else None
            found[category.id] = Counterpart(
                id, id or found[category.parent].home, category.id in self._disputed
            )
        return found


def _stand_in(id: int) -> str:
    return f"/{id}"  # no real name has a slash
