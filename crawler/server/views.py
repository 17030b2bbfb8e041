"""The live server's pages. None of them changes the directory."""

from threading import Semaphore

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from classifier.errors import InputError, WebgroveError
from crawler.directory.classifying import Classification
from crawler.directory.explanation import explain
from crawler.server.context import (
    ID,
    Routes,
    asked_page,
    directory,
    existing,
    live_context,
    live_page,
    reading,
    upkeep,
)
from crawler.store.categories import load_evidence
from crawler.store.changes import count_changes, load_change, load_changes, load_moves
from crawler.store.entries import load_entries
from crawler.store.journal import latest_edit
from crawler.urls import typed_url
from crawler.web.browsing import ORDERS, PAGE_SIZE, category_pages, page_count, page_of
from crawler.web.news import feed, news_page
from crawler.web.rendering import render
from crawler.web.search import find, is_address, matching_categories, passage, query_words

RESULTS_A_PAGE = 20
MOST_FETCHES = 3  # for Classify at once. Each holds one of the server's threads, and a host may be slow

pages = Blueprint("pages", __name__)
_fetches = Semaphore(MOST_FETCHES)


@pages.get("/")
@pages.get("/category/<int:id>")
def category(id: int | None = None) -> str:
    with reading() as listing:
        id = listing.front if id is None else existing(listing, id)
        page = asked_page(page_count(listing.counts[id]))
        order = asked if (asked := request.args.get("sort", "")) in ORDERS else ""
        return next(category_pages(listing, Routes(listing), id, page, order, **live_context()))


@pages.get("/category/<int:id>/edit")
def edit(id: int) -> str:
    with reading() as listing:
        evidence = load_evidence(listing.db, existing(listing, id))
        return live_page("edit.html", listing, id=id, evidence=evidence)


@pages.get("/category/<int:id>/terms")
def terms(id: int) -> str:
    with reading() as listing:
        found = directory().terms(existing(listing, id))
        return live_page("terms.html", listing, id=id, terms=found)


@pages.get("/search")
def search() -> str | Response:
    query = request.args.get("q", "").strip()
    wanted = query_words(query)
    with reading() as listing:
        if is_address(query):
            return redirect(Routes(listing).explanation(query))
        ids, capped = find(listing.db, query)
        last = page_count(len(ids), RESULTS_A_PAGE)
        page = asked_page(last)
        entries = load_entries(listing.db, page_of(ids, page, RESULTS_A_PAGE))
        return live_page(
            "search.html",
            listing,
            query=query,
            hits=[(entry, passage(listing.db, entry, wanted)) for entry in entries],
            categories=listing.largest(matching_categories(listing, wanted), 8),
            total=len(ids),
            capped=capped,
            backlog=upkeep().backlog,
            page=page,
            pages=last,
        )


@pages.get("/overview")
def overview() -> str:
    with reading() as listing:
        return live_page("overview.html", listing, overview=upkeep().overview)


@pages.get("/explain")
def explanation() -> str:
    url = typed_url(request.args.get("url", ""))
    with reading() as listing:
        told = explain(listing.db, url, lambda: upkeep().model(listing.db))
        entry = next(iter(load_entries(listing.db, [told.page_id] if told.page_id else [])), None)
        return live_page("explain.html", listing, told=told, entry=entry)


@pages.get("/new")
def news() -> str:
    with reading() as listing:
        return news_page(listing, Routes(listing), **live_context())


@pages.get("/feed.xml")
def atom() -> Response:
    with reading() as listing:
        return Response(feed(listing), mimetype="application/atom+xml")


@pages.get("/changes")
def changes() -> str:
    with reading() as listing:
        page = asked_page(last := page_count(count_changes(listing.db)))
        found = load_changes(listing.db, PAGE_SIZE, (page - 1) * PAGE_SIZE)
        return live_page(
            "changes.html", listing, changes=found, latest=latest_edit(listing.db), page=page, pages=last
        )


@pages.get("/learning")
def learning() -> str:
    """The line of Review that says whether the edits have been applied."""
    return render("learning.html", is_learning=upkeep().learner.is_due)


@pages.get(f"/changes/<{ID}:id>")
def change(id: int) -> str:
    with reading() as listing:
        if not (found := load_change(listing.db, id)):
            abort(404, "There is no such change.")
        page = asked_page(last := page_count(found.added + found.moved + found.dropped))
        moves = list(load_moves(listing.db, id, PAGE_SIZE, (page - 1) * PAGE_SIZE))
        return live_page("change.html", listing, change=found, moves=moves, page=page, pages=last)


@pages.get("/edit")
def edit_directory() -> str:
    pattern, matches, error = request.args.get("pattern", "").strip(), {}, ""
    try:
        matches = directory().matching(pattern) if pattern else {}
    except InputError as refusal:
        error = str(refusal)
    with reading() as listing:
        entries = load_entries(listing.db, list(matches)[:RESULTS_A_PAGE])
        return live_page(
            "edit_directory.html", listing, pattern=pattern, entries=entries, total=len(matches), error=error
        )


@pages.route("/classify", methods=["GET", "POST"])
def classify() -> str:
    """A POST, though it changes nothing here: no other site may make this machine fetch a URL."""
    typed = request.form.get("url", "")
    result = _classified(typed) if request.method == "POST" else None
    with reading() as listing:
        return live_page("classify.html", listing, typed=typed, result=result)


def _classified(typed: str) -> Classification:
    if not len(directory().tree()):
        return Classification(typed, error="There are no categories yet. Crawl some examples first.")
    if not _fetches.acquire(blocking=False):
        return Classification(typed, error="Other pages are still being fetched. Try again in a moment.")
    try:
        (result,) = directory().classify(typed_url(typed))  # so that it is never the name of a file
    except WebgroveError as error:
        return Classification(typed, error=str(error))
    finally:
        _fetches.release()
    return result
