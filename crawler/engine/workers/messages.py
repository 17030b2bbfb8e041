"""What workers tell each other: links with their evidence, and what came of each seed."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from classifier.extract import read_html
from classifier.page import EXTRACTED, Byline, Link, Page
from crawler.engine.workers.shard import Shard
from crawler.frontier import Frontier
from crawler.frontier.handover import ForeignLink
from crawler.items import Candidate, Visit
from crawler.store.curation import exclusion
from crawler.store.database import Database
from crawler.store.markup import load_markup
from crawler.store.pages import page_as_stored
from crawler.urls import host_of

_TOLD = (
    "url",
    "status",
    "reason",
    "redirect",
    "is_index",
    "excluded",
    "canonical",
    "html",
    "byline",
    "etag",
    "last_modified",
)


def about_links(links: Iterable[ForeignLink], shard: Shard) -> Iterator[tuple[int, str]]:
    """A message for each owner."""
    by_owner = defaultdict(list)
    for link in links:
        by_owner[shard.owner(host_of(link.url))].append(link)
    return ((owner, json.dumps({"links": rows})) for owner, rows in by_owner.items())


def about_seed(visit: Visit) -> str:
    told = {name: getattr(visit, name) for name in _TOLD} | {"listing": [link.url for link in visit.listing]}
    page = visit.page and [visit.page.url, [visit.page.sections[section] for section in EXTRACTED]]
    return json.dumps({"seed": told, "page": page, "key": visit.candidate.key})


def stored_visit(db: Database, frontier: Frontier, candidate: Candidate) -> Visit:
    """What came of a URL that is done, as far as the database tells."""
    visit = Visit(candidate, candidate.url, reason=candidate.reason)
    if candidate.target_id:
        visit.redirect = frontier.get(candidate.target_id).url
    elif not candidate.reason:
        visit.page, visit.excluded = page_as_stored(db, candidate.id), exclusion(db, candidate.id)
        visit.html = load_markup(db, candidate.id) or ""
        visit.byline = read_html(visit.html, visit.url).byline
    return visit


def seed_visit(message: dict[str, Any], frontier: Frontier) -> Visit | None:
    """Another worker's visit, as if it were made here; None if it is known already."""
    if not (candidate := frontier.lease_foreign(message["key"], message["seed"]["url"])):
        return None
    visit = Visit(candidate, **message["seed"])
    visit.listing = list(map(Link, message["seed"]["listing"]))
    visit.byline = Byline(*visit.byline)
    if message["page"]:
        url, texts = message["page"]
        visit.page = Page.build(url, dict(zip(EXTRACTED, texts, strict=True)))
    return visit
