"""Recording each edit as one change, and taking the latest back."""

from collections.abc import Iterator
from contextlib import contextmanager

from classifier.errors import InputError
from crawler.directory.edits import dissolve
from crawler.store import journal
from crawler.store.categories import load_tree, rewrite_paths
from crawler.store.changes import Change, Draft, load_change, mark_undone
from crawler.store.curation import is_in_use, twins
from crawler.store.database import Database, transaction
from crawler.store.state import outdate_models


@contextmanager
def recorded(db: Database, saved: list[Change]) -> Iterator[Draft]:
    """One edit, all or nothing. The block gives it a summary, and `saved` gets it if it changed anything."""
    with transaction(db):
        draft = Draft(db, "edit")
        with journal.journaled(db):
            yield draft
        if journal.has_unsaved(db):
            change = draft.save()
            journal.save_as(db, change.id)
            saved.append(change._replace(can_undo=True))


def undo_latest(db: Database) -> Change:
    """Take back the latest edit that still stands. What runs have done since stays, as far as it can."""
    with transaction(db):
        id = journal.latest_edit(db)
        if not (edit := id and load_change(db, id)):
            raise InputError("There is no edit to undo.")
        draft = Draft(db, "undo", f"Undid: {edit.summary}")
        for added in journal.revert(db, edit.id):
            if added in (tree := load_tree(db)) and not is_in_use(db, added):
                dissolve(db, added, tree[added].parent)
        while pairs := twins(db):  # a run has made a category with the name that is back now
            dissolve(db, *pairs[0])
        rewrite_paths(db)
        outdate_models(db)
        mark_undone(db, edit.id)
        return draft.save()
