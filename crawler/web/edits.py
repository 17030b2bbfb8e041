"""The live server's forms. Each makes one change, says what it did, and goes back."""

import re

from flask import Blueprint, flash, redirect, request
from werkzeug import Response

from classifier.errors import InputError
from crawler.web.context import directory

ID = "int(max=9007199254740991)"  # SQLite cannot so much as look up a number past 64 bits

forms = Blueprint("forms", __name__)


@forms.post(f"/page/<{ID}:id>/file")
def file(id: int) -> Response:
    category = (tree := directory().tree()).find(request.form["path"])
    directory().file(id, category)
    flash(f"Filed in {tree.path(category)}.")
    return _back()


@forms.post(f"/page/<{ID}:id>/reject")
def reject(id: int) -> Response:
    directory().file(id, None)
    flash("Filed as off topic.")
    return _back()


@forms.post("/category/<int:id>/keep")
def keep(id: int) -> Response:
    flash(f"Kept {directory().keep_category(id)}.")
    return _back()


@forms.post("/category/<int:id>/rename")
def rename(id: int) -> Response:
    before, path = directory().tree(), directory().rename_category(id, request.form["name"])
    directory().keep_category(id)
    flash(f"Renamed {before[id].name} to {path.rpartition('/')[2]}.")
    return _back()


@forms.post("/category/<int:id>/move")
def move(id: int) -> Response:
    flash(f"Moved to {directory().move_category(id, request.form['path'])}.")
    return _back()


@forms.post("/category/<int:id>/merge")
def merge(id: int) -> Response:
    target = (before := directory().tree()).find(request.form["path"])
    path = directory().merge_category(id, target)
    flash(f"Merged {before[id].name} into {path}.")
    return _back(f"/category/{target}", gone=id)


@forms.post("/category/<int:id>/remove")
def remove(id: int) -> Response:
    before = directory().tree()
    directory().remove_category(id)
    flash(f"Removed {before.path(id)}.")
    return _back(f"/category/{before[id].parent}" if before[id].parent else "/", gone=id)


@forms.errorhandler(InputError)
def refuse(error: InputError) -> Response:
    flash(str(error)[:500], "error")  # it travels in a cookie
    return _back()


def _back(instead: str = "/", gone: int | None = None) -> Response:
    """Return to the page that held the form, unless that is not ours or was about a category now gone."""
    back = request.form.get("back", "")
    is_ours = re.fullmatch(r"/(?![/\\])[ -~]*", back)
    return redirect(back if is_ours and not back.startswith(f"/category/{gone}/") else instead, 303)
