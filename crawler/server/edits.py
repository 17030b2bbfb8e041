"""The live server's forms. Each makes one change, says what it did, and goes back."""

import re

from flask import Blueprint, flash, redirect, request
from werkzeug import Response

from classifier.errors import InputError
from classifier.tree import ROOT
from crawler.directory.edits import checked_name
from crawler.server.context import ID, MESSAGE_LENGTH, directory, reading
from crawler.store.journal import latest_edit

forms = Blueprint("forms", __name__)


@forms.post(f"/page/<{ID}:id>/file")
def file(id: int) -> Response:
    if reason := directory().file(id, _chosen()):
        flash(f"It teaches the model, but is not listed: {reason}.", "error")
    return _back()


@forms.post(f"/page/<{ID}:id>/reject")
def reject(id: int) -> Response:
    directory().file(id, None)
    return _back()


@forms.post(f"/page/<{ID}:id>/reword")
def reword(id: int) -> Response:
    directory().edit_entry(id, title=request.form["title"], summary=request.form["summary"])
    return _back()


@forms.post("/pages/file")
def file_many() -> Response:
    """The pages that were ticked, or those that match a pattern."""
    pattern = request.form.get("pattern")
    pages = directory().matching(pattern) if pattern else request.form.getlist("page", type=int)
    directory().file_many(pages, None if "off_topic" in request.form else _chosen())
    return _back()


@forms.post("/title")
def set_title() -> Response:
    directory().set_title(request.form["title"])
    return _back()


@forms.post("/category/add")
def add() -> Response:
    name = checked_name(request.form["name"])
    tree = directory().tree()
    parent = tree.find(path) if (path := request.form.get("path")) else ROOT
    if twin := tree.child(parent, name):
        raise InputError(f"The category {tree.path(twin)!r} exists already.")
    directory().add_category(f"{tree.path(parent)}/{name}", request.form.get("description", ""))
    return _back()


@forms.post("/category/<int:id>/keep")
def keep(id: int) -> Response:
    directory().keep_category(id)
    return _back()


@forms.post("/category/<int:id>/describe")
def describe(id: int) -> Response:
    directory().describe_category(id, request.form["description"])
    return _back()


@forms.post("/category/<int:id>/rename")
def rename(id: int) -> Response:
    directory().rename_category(id, request.form["name"])
    return _back()


@forms.post("/category/<int:id>/move")
def move(id: int) -> Response:
    directory().move_category(id, request.form["path"])
    return _back()


@forms.post("/category/<int:id>/merge")
def merge(id: int) -> Response:
    directory().merge_category(id, target := directory().tree().find(_chosen()))
    return _back(f"/category/{target}", gone=id)


@forms.post("/category/<int:id>/remove")
def remove(id: int) -> Response:
    before = directory().tree()
    directory().remove_category(id, off_topic="off_topic" in request.form)
    return _back(f"/category/{before[id].parent}" if before[id].parent else "/", gone=id)


@forms.post("/suggestion/<int:id>/accept")
def accept(id: int) -> Response:
    directory().accept_suggestion(id, request.form.get("path"), request.form.get("name", ""))
    return _back()


@forms.post("/suggestion/<int:id>/decline")
def decline(id: int) -> Response:
    directory().decline_suggestion(id, off_topic="off_topic" in request.form)
    return _back()


@forms.post(f"/changes/<{ID}:id>/undo")
def undo(id: int) -> Response:
    """A button that names one edit never takes back later ones, which another tab may have made."""
    with reading() as listing:
        latest = latest_edit(listing.db) or id
    if latest > id and "all" not in request.form:
        raise InputError("There have been other edits since. Undo them first, under Changes.")
    before = directory().tree()
    directory().undo(id, reclassify=False)  # which the learner does in the background
    gone = {it.id for it in before} - {it.id for it in directory().tree()}
    return _back(gone=next((id for id in gone if _is_about(id)), None))


@forms.errorhandler(InputError)
def refuse(error: InputError) -> Response:
    flash(str(error)[:MESSAGE_LENGTH], "error")
    return _back()


def _chosen() -> str:
    if not (path := request.form.get("path")):
        raise InputError("Choose a category from the list.")
    return path


def _is_about(category: int | None) -> bool:
    """Whether the form was on one of this category's pages."""
    return bool(re.match(rf"/category/{category}\b", request.form.get("back", "")))


def _back(instead: str = "/", gone: int | None = None) -> Response:
    """Return to the page that held the form, unless that is not ours or was about a category now gone."""
    back = request.form.get("back", "")
    is_ours = re.fullmatch(r"/(?![/\\])[ -~]*", back)
    return redirect(back if is_ours and not _is_about(gone) else instead, 303)
