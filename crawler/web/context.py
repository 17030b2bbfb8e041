"""What every request to the live server works with."""

from contextlib import AbstractContextManager
from urllib.parse import urlencode

from flask import abort, current_app, get_flashed_messages, request

from crawler.directory.api import Directory
from crawler.directory.listing import Listing
from crawler.web.rendering import render
from crawler.web.upkeep import Upkeep


class Routes:
    """The addresses of the live directory."""

    live = True
    search = "/search"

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


def directory() -> Directory:
    return Directory(upkeep().path)


def reading() -> AbstractContextManager[Listing]:
    return directory().listing()


def live_context() -> dict[str, object]:
    return {
        "messages": get_flashed_messages(with_categories=True),
        "token": current_app.config["FORM_TOKEN"],
        "here": request.full_path,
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
