"""The user's decision on a group of pages that fits no category."""

import json

from classifier.errors import InputError
from classifier.sampling import spaced_out
from classifier.tree import MAX_DEPTH
from crawler.directory import edits
from crawler.store import categories, growth
from crawler.store import suggestions as store
from crawler.store.database import Database
from crawler.store.edit_log import Action, log_edit
from crawler.store.state import outdate_models
from crawler.store.suggestions import Suggestion


def find(db: Database, wanted: str | int) -> Suggestion:
    """By its id or its name."""
    waiting = store.load_suggestions(db)
    key = " ".join(wanted.split()).casefold() if isinstance(wanted, str) else wanted
    if found := next((it for it in waiting if key in (it.id, it.name.casefold())), None):
        return found
    names = ", ".join(it.name for it in waiting) or "none"
    raise InputError(f"There is no such suggestion. Those that await review are: {names}.")


def accept(db: Database, suggestion: Suggestion, parent: int, name: str) -> int:
    """Make it a category. Its examples count as the user's, so pages like them are on topic from now on."""
    tree, name = categories.load_tree(db), edits.checked_name(name or suggestion.name)
    if twin := tree.child(parent, name):
        raise InputError(f"There is a category {tree.path(twin)!r} already. Choose another name.")
    if len(tree.lineage(parent)) >= MAX_DEPTH:
        raise InputError(f"The tree would be more than {MAX_DEPTH} levels deep.")
    growth.settle(db, tree.lineage(parent))
    id = categories.add_category(db, tree, parent, name, "grown", json.dumps(suggestion.evidence))
    pages = store.release(db, suggestion.id)
    growth.adopt(db, id, pages, spaced_out(pages, edits.TEACHING))
    log_edit(db, Action.MOVE, id, parent or None)
    log_edit(db, Action.KEEP, id)
    outdate_models(db)
    return id


def decline(db: Database, suggestion: Suggestion, *, off_topic: bool) -> None:
    """Its pages are listed where the model had filed them, unless they are off topic."""
    pages = store.release(db, suggestion.id)
    store.decline(db, suggestion.id, pages)
    if off_topic:
        edits.file_pages(db, pages, None)
    outdate_models(db)  # no run has judged them since they were set aside
