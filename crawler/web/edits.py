"""The live server's forms. Each makes one change, says what it did, and goes back."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from flask import Blueprint, flash, redirect, request
from werkzeug import Response

from classifier.errors import InputError
from classifier.tree import CategoryTree
from crawler import curation
from crawler.store.categories import load_tree
from crawler.store.database import Database, open_database, transaction
from crawler.store.review import approve_category
from crawler.web.context import upkeep

ID = "int(max=9007199254740991)"  # SQLite cannot so much as look up a number past 64 bits

forms = Blueprint("forms", __name__)


@forms.post(f"/page/<{ID}:id>/file")
def file(id: int) -> Response:
    with _editing() as (db, tree):
        category = _chosen(tree)
        curation.file_page(db, id, category)
    flash(f"Filed in {tree.path(category)}.")
    return _back()


@forms.post(f"/page/<{ID}:id>/reject")
def reject(id: int) -> Response:
    with _editing() as (db, _):
        curation.file_page(db, id, None)
    flash("Filed as off topic.")
    return _back()


@forms.post("/category/<int:id>/keep")
def keep(id: int) -> Response:
    with _editing(id) as (db, tree):
        approve_category(db, id)
    flash(f"Kept {tree.path(id)}.")
    return _back()


@forms.post("/category/<int:id>/rename")
def rename(id: int) -> Response:
    with _editing(id) as (db, tree):
        curation.rename_category(db, id, request.form["name"])
        approve_category(db, id)
        name = load_tree(db)[id].name
    flash(f"Renamed {tree[id].name} to {name}.")
    return _back()


@forms.post("/category/<int:id>/move")
def move(id: int) -> Response:
    with _editing(id) as (db, tree):
        curation.move_category(db, id, _chosen(tree) if request.form["path"].strip() else None)
        path = load_tree(db).path(id)
    flash(f"Moved to {path}.")
    return _back()


@forms.post("/category/<int:id>/merge")
def merge(id: int) -> Response:
    with _editing(id) as (db, tree):
        target = _chosen(tree)
        curation.merge_categories(db, id, target)
    flash(f"Merged {tree[id].name} into {tree.path(target)}.")
    return _back(f"/category/{target}", gone=id)


@forms.post("/category/<int:id>/remove")
def remove(id: int) -> Response:
    with _editing(id) as (db, tree):
        curation.remove_category(db, id)
    flash(f"Removed {tree.path(id)}.")
    return _back(f"/category/{tree[id].parent}" if tree[id].parent else "/", gone=id)


@forms.errorhandler(InputError)
def refuse(error: InputError) -> Response:
    flash(str(error)[:500], "error")  # it travels in a cookie
    return _back()


@contextmanager
def _editing(*categories: int) -> Iterator[tuple[Database, CategoryTree]]:
    with open_database(upkeep().path) as db, transaction(db):
        tree = load_tree(db)
        if not all(id in tree for id in categories):
            raise InputError("That category is gone. It may have been merged or removed.")
        yield db, tree


def _chosen(tree: CategoryTree) -> int:
    return tree.find(request.form["path"])


def _back(instead: str = "/", gone: int | None = None) -> Response:
    """Return to the page that held the form, unless that is not ours or was about a category now gone."""
    back = request.form.get("back", "")
    is_ours = re.fullmatch(r"/(?![/\\])[ -~]*", back)
    return redirect(back if is_ours and not back.startswith(f"/category/{gone}/") else instead, 303)
