"""Editing the directory. Each edit is one short transaction with its line in the log, safe beside a crawl."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from classifier.errors import InputError
from classifier.sampling import spread
from classifier.tree import MAX_DEPTH, ROOT, SLASH, CategoryTree, split_path
from crawler.store import categories
from crawler.store import curation as store
from crawler.store.database import Database, transaction
from crawler.store.edit_log import Action, log_edit, log_filing, log_rewording
from crawler.store.growth import settle
from crawler.store.state import outdate_models

MAX_NAME_LENGTH = 200
MAX_TEXT_LENGTH = 2_000  # of a description, or of an entry's title or summary
TEACHING = 10  # of the pages that are filed at once; all of them would drown out every other example


def add_category(db: Database, path: str, description: str = "") -> int:
    """Make a category, with its parents if need be. One that exists can only be given a description."""
    names = [checked_name(name) for name in split_path(path) or [""]]
    description = _text(description)
    with _edit(db) as tree:
        id, before = ROOT, len(tree)
        for name in names:
            known = tree.child(id, name)
            id = known or categories.add_category(db, tree, id, name)
            if (is_restored := store.restore_path(db, tree, id)) or not known:
                log_edit(db, Action.RESTORE if is_restored else Action.ADD, id)
        settle(db, tree.lineage(id))
        if description:
            log_edit(db, Action.DESCRIBE, id)
            categories.update_category(db, id, description=description)
        elif len(tree) == before:
            raise InputError(f"The category {tree.path(id)!r} exists already.")
    return id


def describe_category(db: Database, id: int, description: str) -> None:
    with _edit(db, id) as tree:
        if (description := _text(description)) != tree[id].description:
            log_edit(db, Action.DESCRIBE, id)
            categories.update_category(db, id, description=description)


def rename_category(db: Database, id: int, name: str) -> None:
    with _edit(db, id) as tree:
        if (name := checked_name(name)) != tree[id].name:
            log_edit(db, Action.RENAME, id)
            _place(db, tree, id, tree[id].parent, name)


def move_category(db: Database, id: int, parent_id: int | None) -> None:
    """Move a category, and all below it, under another; `ROOT` or None makes it a top category."""
    with _edit(db, id, *([parent_id] if parent_id else [])) as tree:
        _check_outside(tree, id, parent_id or ROOT, "moved")
        if (parent_id or ROOT) != tree[id].parent:
            log_edit(db, Action.MOVE, id, parent_id or None)
            _place(db, tree, id, parent_id or ROOT, tree[id].name)


def merge_categories(db: Database, source_id: int, target_id: int) -> None:
    """Give the target the pages, examples and children of the source, which does not grow back."""
    with _edit(db, source_id, target_id) as tree:
        _check_outside(tree, source_id, target_id, "merged")
        log_edit(db, Action.MERGE, source_id, target_id)
        store.decline(db, source_id)
        dissolve(db, source_id, target_id)


def remove_category(db: Database, id: int) -> None:
    """Remove a category and its examples. Its pages, corrections and children go to its parent.

    The pages of a top category stay stored, but are not listed until they are next classified.
    """
    with _edit(db, id) as tree:
        log_edit(db, Action.REMOVE, id)
        store.decline(db, id)
        store.forget_examples(db, id, tree[id].parent)
        dissolve(db, id, tree[id].parent)


def reject_category(db: Database, id: int) -> None:
    """Remove a category and all below it, and file their pages as off topic."""
    with _edit(db, id) as tree:
        file_pages(db, store.pages_in(db, tree.subtree(id)), None)
        for below in reversed(tree.subtree(id)):
            log_edit(db, Action.REMOVE, below)
            store.forget_examples(db, below, ROOT)
            store.delete_category(db, below)


def keep_category(db: Database, id: int) -> None:
    """Take a grown category out of the review queue, and out of growth's hands. The models stay current."""
    with transaction(db):
        _settled_tree(db, id)
        log_edit(db, Action.KEEP, id)


def file_pages(db: Database, page_ids: Sequence[int], category_id: int | None) -> None:
    """File pages, or with None call them off topic. No model moves them again, and a few become examples."""
    with _edit(db, *([] if category_id is None else [category_id])):
        teaching = set(spread(page_ids, TEACHING))
        for id in page_ids:
            log_filing(db, id, category_id)
            if not store.correct(db, id, category_id, teaches=id in teaching):
                raise InputError(f"There is no page with the id {id}.")


def reword_page(db: Database, page_id: int, title: str | None, summary: str | None) -> None:
    """Change what an entry says; None leaves that part. The models read the page itself, so they stay."""
    title, summary = (it and _text(it) for it in (title, summary))
    if title == "":
        raise InputError("An entry needs a title.")
    with transaction(db):
        log_rewording(db, page_id)
        store.reword(db, page_id, title, summary)


def dissolve(db: Database, id: int, heir: int) -> None:
    """Delete a category in favour of another. Children of the same name become one."""
    if heir != ROOT:
        store.hand_over(db, id, heir)
    store.delete_category(db, id)
    tree = categories.load_tree(db)
    for child in tree.children(id):
        if twin := tree.child(heir, tree[child].name):
            log_edit(db, Action.MERGE, child, twin)
            dissolve(db, child, twin)
        else:
            categories.update_category(db, child, parent_id=heir or None)


def checked_name(typed: str) -> str:
    name = _text(typed[:MAX_TEXT_LENGTH]).replace("/", SLASH)
    if not name:
        raise InputError("A category needs a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"The name {name[:40]!r}… is longer than {MAX_NAME_LENGTH} characters.")
    return name


@contextmanager
def _edit(db: Database, *needed: int) -> Iterator[CategoryTree]:
    """Change the tree as it stands now, all or nothing, and tell a running crawl to learn again."""
    with transaction(db):
        yield _settled_tree(db, *needed)
        categories.rewrite_paths(db)
        outdate_models(db)


def _settled_tree(db: Database, *needed: int) -> CategoryTree:
    tree = categories.load_tree(db)
    for id in needed:
        if id not in tree:
            raise InputError(f"There is no category with the id {id}. It may have just been removed.")
        settle(db, tree.lineage(id))
    return tree


def _text(typed: str) -> str:
    text = " ".join(typed.encode(errors="replace").decode().replace("\0", " ").split())
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(f"The text {text[:40]!r}… is longer than {MAX_TEXT_LENGTH:,} characters.")
    return text


def _check_outside(tree: CategoryTree, id: int, destination: int, verb: str) -> None:
    if destination in tree.subtree(id):
        raise InputError(f"{tree.path(id)!r} cannot be {verb} into itself or a category below it.")
    height = max(len(tree.lineage(below)) for below in tree.subtree(id)) - len(tree.lineage(id)) + 1
    if len(tree.lineage(destination)) + height > MAX_DEPTH:
        raise InputError(f"The tree would be more than {MAX_DEPTH} levels deep.")


def _place(db: Database, tree: CategoryTree, id: int, parent: int, name: str) -> None:
    twin = tree.child(parent, name)
    if twin not in (None, id):
        raise InputError(f"There is a category {tree.path(twin or id)!r} already. Merge the two instead.")
    categories.update_category(db, id, parent_id=parent or None, name=name)
