"""The review page: questions about pages, new categories, and pages that may be in the wrong one."""

from flask import Blueprint, redirect, request
from werkzeug import Response

from classifier.errors import InputError
from crawler.directory.listing import Listing
from crawler.server.context import ID, asked_page, live_page, reading, upkeep
from crawler.server.learning import BusyError
from crawler.store import review as queues
from crawler.store.categories import load_evidence
from crawler.store.database import is_busy
from crawler.store.entries import load_entries
from crawler.store.pages import load_pages
from crawler.store.state import is_outdated
from crawler.store.suggestions import load_suggestions
from crawler.web.browsing import page_count, page_of

CARDS = 8  # a page; each entry costs a run of the model
CHOICES = 3  # categories offered for an entry, with its own

reviewing = Blueprint("reviewing", __name__)


@reviewing.get("/review")
def review() -> str:
    with reading() as listing:
        db = listing.db
        if is_outdated(db) and not upkeep().learner.is_due and not is_busy(upkeep().path):
            upkeep().learner.notice()  # of edits that were made elsewhere, or before a restart
        new = [*load_suggestions(db), *queues.unreviewed_categories(db)]
        lengths = {"grown": len(new), "category": queues.count_unsure(db)}
        queue = asked if (asked := request.args.get("queue", "")) in lengths else "questions"
        last = page_count(lengths.get(queue, 0), CARDS)
        page = asked_page(last)
        shown: dict[str, object]
        if queue == "grown":
            cards = page_of(new, page, CARDS)
            grown = [(id, load_evidence(db, id)) for id in cards if isinstance(id, int)]
            shown = {"suggestions": [it for it in cards if not isinstance(it, int)], "grown": grown}
        else:
            shown = _unsure(listing, page) if queue == "category" else _question(listing)
        return live_page("review.html", listing, lengths=lengths, queue=queue, page=page, pages=last, **shown)


@reviewing.post(f"/page/<{ID}:id>/skip")
def skip(id: int) -> Response:
    upkeep().learner.skipped.add(id)
    return redirect("/review", 303)


def _question(listing: Listing) -> dict[str, object]:
    try:
        question = upkeep().learner.question(listing.db)
    except BusyError:
        return {"is_busy": True}
    except InputError:  # there is no model yet
        return {}
    entries = load_entries(listing.db, [question.page_id] if question else [])
    if not (question and entries):
        return {}
    return {"doubts": [(entries[0], [id for id in question.categories if id in listing.tree])]}


def _unsure(listing: Listing, page: int) -> dict[str, object]:
    """Each entry with its own category, and then the likeliest others."""
    entries = load_entries(listing.db, queues.unsure_ids(listing.db, CARDS, (page - 1) * CARDS))
    others: list[list[int]] = [[] for _ in entries]
    if model := upkeep().model(listing.db):
        stored = load_pages(listing.db, (entry.id for entry in entries))
        likeliest = (-model.probabilities(list(stored.values()))).argsort(axis=1)[:, :CHOICES]
        others = [[model.categories[column] for column in columns] for columns in likeliest]
    choices = (
        list(dict.fromkeys([it.category_id, *ids]))[:CHOICES] for it, ids in zip(entries, others, strict=True)
    )
    return {"doubts": list(zip(entries, choices, strict=True))}
