"""The live server's pages. None of them changes the directory."""

from flask import Blueprint, redirect, request
from werkzeug import Response

from classifier.errors import WebgroveError
from classifier.model import Model
from crawler.directory.classifying import Classification
from crawler.directory.explanation import explain
from crawler.directory.listing import Listing
from crawler.store import review as queues
from crawler.store.categories import load_evidence
from crawler.store.entries import Entry, load_entries
from crawler.store.pages import load_pages
from crawler.urls import typed_url
from crawler.web.browsing import ORDERS, category_pages, page_count, page_of
from crawler.web.context import (
    Routes,
    asked_page,
    directory,
    existing,
    live_context,
    live_page,
    reading,
    upkeep,
)
from crawler.web.search import find, is_address, matching_categories, passage, query_words

RESULTS_A_PAGE = 20
REVIEWS_A_PAGE = 8  # each costs a run of the model
CHOICES = 3  # categories offered for a doubtful page
NEW_CATEGORIES = "grown"  # the queue that holds categories, beside those that hold pages

pages = Blueprint("pages", __name__)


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
        return live_page("explain.html", listing, told=told)


@pages.get("/review")
def review() -> str:
    with reading() as listing:
        db = listing.db
        grown = queues.unreviewed_categories(db)
        lengths = {NEW_CATEGORIES: len(grown), **queues.queue_lengths(db)}
        queue = request.args.get("queue", "")
        if queue not in lengths:
            queue = max(lengths, key=lambda name: lengths[name] > 0)
        last = page_count(lengths[queue], REVIEWS_A_PAGE)
        page = asked_page(last)
        context = {"lengths": lengths, "queue": queue, "page": page, "pages": last}
        if queue == NEW_CATEGORIES:
            shown = [(id, load_evidence(db, id)) for id in page_of(grown, page, REVIEWS_A_PAGE)]
            return live_page("review.html", listing, grown=shown, doubts=[], **context)
        entries = load_entries(
            db, queues.doubtful_ids(db, queue, REVIEWS_A_PAGE, (page - 1) * REVIEWS_A_PAGE)
        )
        doubts = zip(entries, _choices(listing, entries, upkeep().model(db)), strict=True)
        return live_page("review.html", listing, grown=[], doubts=list(doubts), **context)


def _choices(listing: Listing, entries: list[Entry], model: Model | None) -> list[list[int]]:
    """For each entry, the likeliest categories other than its own."""
    if model is None:
        return [[] for _ in entries]
    stored = load_pages(listing.db, (entry.id for entry in entries))
    likeliest = (-model.probabilities(list(stored.values()))).argsort(axis=1)[:, :CHOICES]
    return [
        [id for column in columns if (id := model.categories[column]) != entry.category_id][: CHOICES - 1]
        for entry, columns in zip(entries, likeliest, strict=True)
    ]


@pages.route("/classify", methods=["GET", "POST"])
def classify() -> str:
    """A POST, though it changes nothing here: no other site may make this machine fetch a URL."""
    typed = request.form.get("url", "")
    result = _classified(typed) if request.method == "POST" else None
    with reading() as listing:
        return live_page("classify.html", listing, typed=typed, result=result)


def _classified(typed: str) -> Classification:
    try:
        (result,) = directory().classify(typed_url(typed))  # so that it is never the name of a file
    except WebgroveError as error:
        return Classification(typed, error=str(error))
    return result
