"""What every request to the live server works with."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from urllib.parse import urlencode

from flask import abort, current_app, flash, get_flashed_messages, request, session

from crawler.directory.api import Directory
from crawler.directory.listing import Listing
from crawler.server.upkeep import Upkeep
from crawler.store.changes import Change
from crawler.store.database import memory_database
from crawler.web.rendering import render

ID = "int(max=9007199254740991)"  # SQLite cannot so much as look up a number past 64 bits
MESSAGE_LENGTH = 400  # it travels in a cookie


class Routes:
    """The addresses of the live directory."""

    live = True
    search, news, feed = "/search", "/new", "/feed.xml"

    def __init__(self, listing: Listing) -> None:
        self._front = listing.front

    def asset(self, name: str) -> str:
        return f"/static/{name}"

    def category(self, id: int, page: int = 1, order: str = "") -> str:
        query = urlencode(
            {name: it for name, it in {"sort": order, "page": page}.items() if it not in ("", 1)}
        )
        return ("/" if id == self._front else f"/category/{id}") + (query and f"?{query}")

    def explanation(self, url: str) -> str:
        return f"/explain?{urlencode({'url': url})}"


def upkeep() -> Upkeep:
    found: Upkeep = current_app.config["UPKEEP"]
    return found


def directory(*, quiet: bool = False) -> Directory:
    """Its changes are shown on the next page, and learnt from."""

    def announce(change: Change) -> None:
        upkeep().learner.notice(is_undo=change.kind == "undo")
        if not quiet:
            session.pop("_flashes", None)  # of several, the last is enough
            flash(str(change)[:MESSAGE_LENGTH], f"undo {change.id}" if change.can_undo else "message")

    return Directory(upkeep().path, announce)


@contextmanager
def reading() -> Iterator[Listing]:
    """Before there is a file, the directory is empty."""
    if upkeep().path.exists():
        with directory().listing() as listing:
            yield listing
    else:
        with closing(memory_database()) as db:
            yield Listing(db, title=upkeep().title)


def live_context() -> dict[str, object]:
    return {
        "messages": get_flashed_messages(with_categories=True),
        "token": current_app.config["FORM_TOKEN"],
        "here": request.full_path,
        "is_learning": upkeep().learner.is_due,
    }


def live_page(template: str, listing: Listing, **context: object) -> str:
    return render(template, listing=listing, to=Routes(listing), **live_context(), **context)


def asked_page(pages: int) -> int:
    """The page number in the address, or the nearest that exists: a list can shrink while it is read."""
    return max(1, min(request.args.get("page", 1, type=int), pages))


def existing(listing: Listing, category: int) -> int:
    if category not in listing.tree:
        abort(404, "There is no such category. It may have been merged or removed.")
    return category
