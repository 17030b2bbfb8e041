"""What workers tell each other: links with their evidence, and what came of each seed."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from classifier.page import EXTRACTED, Page
from crawler.focus.scorer import Scorer
from crawler.frontier.queue import Frontier
from crawler.store.frontier import DONE, Entry
from crawler.team.place import Place
from crawler.urls import url_key
from crawler.visit import Visit

_TOLD = ("url", "status", "reason", "redirect", "listing", "excluded", "canonical", "etag", "last_modified")


def about_links(entries: Iterable[Entry], frontier: Frontier, place: Place) -> Iterator[tuple[int, str]]:
    """A message for each owner. The evidence goes with it, so what gathers here afterwards is news."""
    sources: dict[int | None, str | None] = {None: None}
    by_owner = defaultdict(list)
    for entry in entries:
        if entry.parent_id and entry.parent_id not in sources:
            sources[entry.parent_id] = frontier.ledger.get(entry.parent_id).url
        evidence, entry.evidence = entry.evidence and entry.evidence.hex(), None
        row = entry.url, sources[entry.parent_id], entry.anchor, entry.depth, entry.redirects, entry.score
        by_owner[place.owner(entry.host)].append((*row, evidence))
    return ((owner, json.dumps({"links": rows})) for owner, rows in by_owner.items())


def take_links(rows: list[list[Any]], frontier: Frontier, scorer: Scorer) -> None:
    intake, ledger = frontier.intake, frontier.ledger
    keys = [url_key(row[0]) for row in rows]
    known = ledger.find(keys)
    sources = {url: intake.add(url).id for url in {row[1] for row in rows} if url}
    judged: dict[Entry, bytes] = {}
    for key, (url, source, anchor, depth, redirects, score, evidence) in zip(keys, rows, strict=True):
        if (entry := known.get(key)) is None:
            entry = known[key] = intake.create(key, url)
            entry.parent_id, entry.anchor, entry.depth = sources.get(source), anchor, depth
            entry.redirects = redirects
        intake.reconsider(entry)
        if evidence and intake.is_open(entry):
            judged[entry] = bytes.fromhex(evidence)
        elif intake.is_open(entry):
            intake.rate([entry], [max(entry.score, score)])
    scorer.merge(list(judged), list(judged.values()))


def about_seed(visit: Visit) -> str:
    told = {name: getattr(visit, name) for name in _TOLD}
    page = visit.page and [visit.page.url, [visit.page.sections[section] for section in EXTRACTED]]
    return json.dumps({"seed": told, "page": page, "key": visit.entry.key})


def seed_visit(message: dict[str, Any], frontier: Frontier) -> Visit | None:
    """Another worker's visit, leased as if it were made here; None if it is known already."""
    key, ledger = message["key"], frontier.ledger
    entry = ledger.find([key]).get(key) or frontier.intake.add_seed(message["seed"]["url"])
    if entry.state == DONE:
        return None
    visit = Visit(entry, **message["seed"])
    if message["page"]:
        url, texts = message["page"]
        visit.page = Page.build(url, dict(zip(EXTRACTED, texts, strict=True)))
    ledger.leased[entry.key] = entry
    return visit
