"""The live server: its guards, and its answers to errors."""

from secrets import compare_digest, token_urlsafe

from flask import Flask, Response, abort, current_app, redirect, request
from werkzeug import Response as BaseResponse
from werkzeug.exceptions import HTTPException, SecurityError

from classifier.errors import InputError, WebgroveError
from crawler.server import crawling, downloads, edits, reviewing, views
from crawler.server.upkeep import Upkeep
from crawler.web.rendering import STATIC, render_standalone

MAX_FORM_BYTES = 64 * 1024  # the forms hold a few names or URLs, but for the one that takes seeds

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self'; script-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(upkeep: Upkeep) -> Flask:
    app = Flask(__name__, static_folder=STATIC)
    app.config.update(
        # A site that points its own name at this machine gets nothing.
        TRUSTED_HOSTS=["127.0.0.1", "localhost"],
        SECRET_KEY=token_urlsafe(),
        SESSION_COOKIE_NAME="webgrove",
        SESSION_COOKIE_SAMESITE="Strict",
        FORM_TOKEN=token_urlsafe(),
        MAX_CONTENT_LENGTH=MAX_FORM_BYTES,
        UPKEEP=upkeep,
    )
    for part in (views.pages, edits.forms, reviewing.reviewing, crawling.crawling, downloads.downloads):
        app.register_blueprint(part)
    app.before_request(_refuse_other_sites)
    app.before_request(_offer_to_start)
    app.after_request(_add_headers)
    app.register_error_handler(SecurityError, lambda error: error)
    app.register_error_handler(HTTPException, _show_refusal)
    app.register_error_handler(WebgroveError, _show_error)
    return app


def _refuse_other_sites() -> None:
    """A change must come from one of our own forms, whose token no other site can read."""
    if request.method == "POST":
        if request.blueprint == "crawling":
            request.max_content_length = request.max_form_memory_size = crawling.MAX_UPLOAD_BYTES
        ours = request.host_url.rstrip("/")
        token = request.form.get("token", "").encode()
        is_ours = compare_digest(token, current_app.config["FORM_TOKEN"].encode())
        if not is_ours or request.headers.get("Origin", ours) != ours:
            abort(403, "This form is from another site, or from before a restart. Reload it and try again.")


def _offer_to_start() -> BaseResponse | None:
    is_start = request.endpoint in (None, "static") or (
        request.blueprint == "crawling" and request.path != "/refresh"
    )
    return None if is_start or current_app.config["UPKEEP"].path.exists() else redirect("/crawl", 303)


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


def _show_refusal(error: HTTPException) -> tuple[str, int]:
    return render_standalone("error.html", name=error.name, message=error.description), error.code or 500


def _show_error(error: WebgroveError) -> tuple[str, int]:
    page = render_standalone("error.html", name="That did not work", message=error)
    return page, 400 if isinstance(error, InputError) else 500
