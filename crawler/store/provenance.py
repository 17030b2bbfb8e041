"""What the crawl recorded about one URL."""

from typing import NamedTuple

from crawler.store.database import Database
from crawler.store.frontier import with_hops

_TRACE = """select frontier.id, frontier.url, state, reason, score, anchor, parent_id, target_id,
    ifnull(title, ''), frontier.id in (select url_id from seeds where named)
    from frontier left join pages on pages.id = frontier.id"""


class Trace(NamedTuple):
    """A URL in the frontier."""

    id: int
    url: str
    state: str
    reason: str | None
    score: float
    anchor: str
    parent_id: int | None
    target_id: int | None
    title: str
    is_seed: bool  # one that the user gave, not their sitemap or feed


class Outcome(NamedTuple):
    """What became of a fetched page."""

    url: str
    title: str
    category_id: int | None
    confidence: float | None
    relevance: float | None
    excluded: str | None
    original: str | None  # the URL of the page that it duplicates
    pinned_as: str | None  # "correction", "seed" or "pipeline"
    failure: str | None  # why the latest refresh could not get it


def trace_with_key(db: Database, key: int) -> Trace | None:
    row = db.execute(f"{_TRACE} where key = ?", [key]).fetchone()
    return Trace(*row) if row else None


def page_id(db: Database, key: int) -> int | None:
    """The page that the URL with this key (see `crawler.urls.url_key`) gave, after any redirects."""
    hops = with_hops("select id, id from frontier where key = ?")
    row = db.execute(f"{hops} select id from hops join pages using (id)", [key]).fetchone()
    return row[0] if row else None


def load_trace(db: Database, id: int) -> Trace:
    return Trace(*db.execute(f"{_TRACE} where frontier.id = ?", [id]).fetchone())


def load_outcome(db: Database, page_id: int) -> Outcome | None:
    row = db.execute(
        """select url, title, category_id, confidence, relevance, excluded,
            (select url from pages as original where original.id = pages.duplicate_of),
            iif(pinned, ifnull((
                select min(origin) from examples where page_id = pages.id and origin != 'grown'
            ), 'pipeline'), null),
            (select reason from failures where page_id = pages.id)
        from pages where id = ?""",
        [page_id],
    ).fetchone()
    return Outcome(*row) if row else None
