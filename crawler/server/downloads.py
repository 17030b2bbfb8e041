"""The exports, as downloads."""

import tempfile
from zipfile import ZIP_DEFLATED, ZipFile

from flask import Blueprint, Response, abort, request, send_file

from crawler import exports
from crawler.messages import file_stem
from crawler.server.context import directory, live_page, reading

downloads = Blueprint("downloads", __name__)


@downloads.get("/export")
def page() -> str:
    with reading() as listing:
        return live_page("export.html", listing)


@downloads.post("/export")
def download() -> Response:
    """A POST, so that no other site can keep this machine busy. The file is whole before it is sent."""
    if (form := request.form["format"]) not in exports.FORMATS:
        abort(400, "There is no such format.")
    file = tempfile.TemporaryFile()  # noqa: SIM115, as the response closes it
    with directory().listing(branch=request.form.get("path", ""), keep_empty=form != "site") as listing:
        name = file_stem(listing.title) or "directory"
        if form == "site":
            with ZipFile(file, "w", ZIP_DEFLATED) as archive:
                for path, text in exports.pieces(form, listing):
                    archive.writestr(path, text)
        else:
            file.writelines(map(str.encode, exports.pieces(form, listing)))
    file.seek(0)
    return send_file(
        file, "application/octet-stream", as_attachment=True, download_name=f"{name}.{exports.FORMATS[form]}"
    )
