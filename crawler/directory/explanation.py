"""Why a URL is in the directory or is not, and what sets a category apart."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field

from classifier.errors import WebgroveError
from classifier.model import Model
from classifier.page import Page
from classifier.relevance.topic import Topic
from classifier.tree import CategoryTree
from crawler.frontier.scope import Scope
from crawler.items import PART, SEED_SCORE
from crawler.store.categories import load_tree
from crawler.store.database import Database
from crawler.store.growth import sample_listed
from crawler.store.models import load_model
from crawler.store.pages import load_pages
from crawler.store.provenance import Outcome, Trace, load_outcome, load_trace, trace_with_key
from crawler.store.sites import entry_of
from crawler.store.state import HOSTS, min_relevance
from crawler.store.suggestions import suggestion_of
from crawler.urls import host_of, spellings, typed_url, url_key

logger = logging.getLogger(__name__)

TERM_SAMPLE = 150  # pages read from a category, and from outside it: more are steadier but slower to show
RIVALS = 4  # categories shown at each level


@dataclass(frozen=True, slots=True)
class Hop:
    url: str
    title: str
    via: str  # seed, link or redirect
    anchor: str
    score: float | None  # a seed has none


@dataclass(slots=True)
class Explanation:
    url: str
    status: str  # listed, off topic, excluded, waiting, pruned, skipped, failed or unknown
    reason: str
    chain: list[Hop] = field(default_factory=list)  # from a seed to here
    score: float | None = None
    page_id: int | None = None
    title: str = ""
    category: str | None = None
    confidence: float | None = None
    relevance: float | None = None
    levels: list[dict[str, float]] = field(default_factory=list)  # paths and probabilities, down the tree
    terms: dict[str, float] = field(default_factory=dict)


def explain(db: Database, typed: str, get_model: Callable[[], Model | None]) -> Explanation:
    """Explain a URL, or what it redirects to. The model is asked for only if there is a page."""
    url = typed_url(typed)
    known = filter(None, (trace_with_key(db, url_key(it)) for it in spellings(url.removeprefix("https://"))))
    asked = max(known, key=lambda it: it.state == "done", default=None)
    if asked is None:
        return Explanation(url, "unknown", _why_unknown(db, url))
    traces = _follow(db, asked, lambda trace: trace.parent_id if not trace.is_seed else None)[::-1]
    traces += _follow(db, asked, lambda trace: trace.target_id)[1:]
    chain = [_hop(before, trace) for before, trace in zip([None, *traces], traces, strict=False)]
    last = traces[-1]
    told = Explanation(last.url, *_why_no_page(last), chain, chain[-1].score)
    if outcome := load_outcome(db, last.id):
        _add_outcome(told, last.id, outcome, load_tree(db), min_relevance(db))
        if model := get_model():
            _add_evidence(told, db, last.id, outcome, model)
        if outcome.excluded == PART and (site := load_outcome(db, entry_of(db, last.id) or 0)):
            verdict = "is listed" if site.category_id and not site.excluded else "is not listed"
            told.reason = f"It is one of the pages of the site {site.url}, which {verdict}."
        if name := suggestion_of(db, last.id):
            told.reason = (
                f"Not listed yet: it is in the group “{name}”, which fits no category and awaits review."
            )
        if outcome.failure:
            told.reason += f" The latest refresh could not get it: {outcome.failure}."
    return told


def characteristic_terms(db: Database, category_id: int, count: int) -> list[tuple[str, float]]:
    from classifier.growth.terms import telling_words

    tree = load_tree(db)
    below = set(tree.subtree(category_id))
    inside = sample_listed(db, below, TERM_SAMPLE)
    outside = sample_listed(db, (other.id for other in tree if other.id not in below), TERM_SAMPLE)
    pages, others = (list(load_pages(db, (it.id for it in rows)).values()) for rows in (inside, outside))
    return telling_words([pages, others], count)[0]


def saved_model(db: Database) -> Model | None:
    """The model as it was last saved. It is never fitted afresh by being loaded."""
    data = load_model(db, "model")
    try:
        return Model.from_bytes(data, load_tree(db)) if data else None
    except WebgroveError as error:
        logger.warning("Going on without the model. %s", error)
        return None


def _follow(db: Database, start: Trace, onward: Callable[[Trace], int | None]) -> list[Trace]:
    traces = {start.id: (trace := start)}
    while (id := onward(trace)) is not None and id not in traces:
        traces[id] = trace = load_trace(db, id)
    return list(traces.values())


def _hop(before: Trace | None, trace: Trace) -> Hop:
    if before is None and trace.is_seed:
        return Hop(trace.url, trace.title, "seed", "", None)
    if before and before.target_id == trace.id:
        return Hop(
            trace.url, trace.title, "redirect", "", None if trace.score == SEED_SCORE else min(trace.score, 1)
        )
    return Hop(trace.url, trace.title, "link", trace.anchor, min(trace.score, 1))


def _why_unknown(db: Database, url: str) -> str:
    host = host_of(url)
    if refusal := Scope(HOSTS.get(db) or (), named=[host]).refusal(url, host):
        return f"Never fetched: {refusal}."
    return "Never seen: it is no seed, and no fetched page has a link to it that the crawl may follow."


def _why_no_page(trace: Trace) -> tuple[str, str]:
    match trace.state:
        case "waiting":
            retry = f" The last try failed: {trace.reason}." if trace.reason else ""
            return "waiting", f"Not fetched yet: it waits its turn. Continue the crawl to go on.{retry}"
        case "deferred":
            return "waiting", f"Put off until the next crawl: {trace.reason}."
        case "pruned":
            return "pruned", (
                f"Never fetched: its link scored {trace.score:.2g}, too low to follow. "
                "More links to it, or a lower min_score, would bring it back."
            )
        case "skipped":
            return "skipped", f"Skipped: {trace.reason}."
        case _:
            return "failed", f"It gave no page: {trace.reason or 'no reason was recorded'}."


def _add_outcome(
    told: Explanation, page_id: int, outcome: Outcome, tree: CategoryTree, needed: float
) -> None:
    told.page_id, told.title = page_id, outcome.title
    told.confidence, told.relevance = outcome.confidence, outcome.relevance
    path = tree.path(outcome.category_id) if outcome.category_id else None
    if outcome.excluded:
        original = f" of {outcome.original}" if outcome.original else ""
        told.status, told.reason = "excluded", f"Not listed: {outcome.excluded}{original}."
    elif path:
        because = {
            "correction": "you filed it there",
            "seed": "it is one of your examples",
            "pipeline": "your pipeline filed it there",
        }
        why = because.get(outcome.pinned_as or "", "it is on topic")
        told.status, told.reason, told.category = "listed", f"Listed in {path}: {why}.", path
    else:
        told.status, told.reason = "off topic", f"Not listed: {_why_off_topic(outcome, needed)}."


def _why_off_topic(outcome: Outcome, needed: float) -> str:
    if outcome.pinned_as:
        return "you filed it as off topic"
    if outcome.relevance is None:
        return "it has not been judged yet"
    if outcome.relevance >= needed:
        return "its category was removed, and it has not been filed again yet"
    return f"it is off topic, with a relevance of {outcome.relevance:.2f} where {needed:.2f} is needed"


def _add_evidence(told: Explanation, db: Database, page_id: int, outcome: Outcome, model: Model) -> None:
    page = load_pages(db, [page_id])[page_id]
    tree, stored, favourite = model.tree, outcome.category_id, model.classify([page])[0].category
    way = tree.lineage(stored or favourite)
    told.levels = [
        {
            tree.path(id): round(share, 4)
            for rank, (id, share) in enumerate(level)
            if rank < RIVALS or id in way
        }
        for level in model.descent(page, stored)
    ]
    told.terms = {word: round(weight, 4) for word, weight in model.deciding_terms(page, stored or favourite)}
    if told.category and stored == favourite:
        told.reason += "" if outcome.pinned_as else " That is where it fits best."
    elif told.category:
        told.reason += f" The model's own first choice is {tree.path(favourite)}"
        told.reason += "." if outcome.pinned_as else f", but {_why_elsewhere(db, page, stored, model)}."


def _why_elsewhere(db: Database, page: Page, stored: int | None, model: Model) -> str:
    """Why a page is not where the model would put it if all categories were open to it."""
    if saved := load_model(db, "topic"):
        topic = Topic.from_bytes(saved)
        admitting = topic.admitting(topic.relevances([page]), min_relevance(db))
        if model.place(model.features([page]), admitting)[0].category == stored:
            return "the page is not enough like the examples there to be on topic for it"
    return "the page was put here by an edit or an earlier model, and has not been filed again since"
