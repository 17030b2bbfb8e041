"""Judging pages that are not part of the crawl."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from os import PathLike, fspath
from pathlib import Path

from classifier.extract.boilerplate import without_blocks
from classifier.extract.listings import LISTING, is_listing
from classifier.features.terms import bag
from classifier.page import EXTRACTED, Page, Section
from crawler.inputs.anything import locate, read_path
from crawler.inputs.reading import Fault, Reading
from crawler.items import FOREIGN, PART, Filing
from crawler.messages import counted
from crawler.models.fitted import Models
from crawler.models.trainer import Trainer
from crawler.store.database import Database
from crawler.store.pages import load_own_pages, repeated_blocks
from crawler.store.provenance import Outcome, load_outcome, page_id
from crawler.store.state import OUTDATED
from crawler.urls import host_of, url_key

logger = logging.getLogger(__name__)

BATCH = 32
FEW_TERMS = 50  # different ones, below which Nachtnebl's classifier warns too


@dataclass(frozen=True)
class Classification:
    input: str
    id: str | int | None = None  # of a line of JSON
    url: str | None = None
    title: str | None = None
    category: str | None = None  # None if the page is off topic, or there is none
    confidence: float | None = None
    relevance: float | None = None
    terms: list[str] | None = None  # those that decided, if they were asked for
    error: str | None = None  # why there is no page
    fault: Fault | None = None
    excluded: str | None = None  # why it would not be listed whatever its topic, such as "noindex"
    pinned: bool | None = None  # true if the user has filed it


def classify(
    trainer: Trainer, inputs: Sequence[str | PathLike[str] | Page], *, best: bool, terms: bool, delay: float
) -> Iterator[Classification]:
    """Each page is judged as a crawl would see it, without the blocks that its host is known to repeat."""
    places = [it if isinstance(it, Page) else locate(fspath(it)) for it in inputs]
    models, template = trainer.current(), lru_cache(1_000)(partial(repeated_blocks, trainer.db))
    urls = {place for place in places if isinstance(place, str)}
    readings = _read(trainer.db, places, delay)
    while batch := list(islice(readings, BATCH)):
        pages = [it.page and without_blocks(it.page, template(it.page.host)) for it in batch]
        filings = iter(models.classify([page for page in pages if page], best))
        for reading, page in zip(batch, pages, strict=True):
            id = given if isinstance(given := reading.fields.get("id"), str | int) else None
            if page is None:
                yield Classification(reading.source, id, error=reading.reason, fault=reading.fault)
                continue
            filing, excluded, pinned = next(filings), reading.excluded, None
            excluded = excluded or (FOREIGN if models.is_foreign(page) else None)
            if not best and reading.source in urls and (stored := _stored(trainer.db, page)):
                filing = Filing(stored.category_id, stored.confidence or 0, stored.relevance or 0)
                excluded, pinned = (
                    None if stored.excluded == PART else stored.excluded,
                    bool(stored.pinned_as) or None,
                )
            category, confidence, relevance = filing
            path = models.tree.path(category) if category in models.tree and category else None
            found = page.url or None, page.title or None, path, round(confidence, 4), round(relevance, 4)
            deciding = _terms(models, page, category) if terms else None
            yield Classification(reading.source, id, *found, deciding, excluded=excluded, pinned=pinned)


def _stored(db: Database, page: Page) -> Outcome | None:
    """What the directory says of a fetched page, unless the page or the models have changed since."""
    if not (id := page_id(db, url_key(page.url))) or not (outcome := load_outcome(db, id)):
        return None
    is_same = load_own_pages(db, [id])[id].sections[Section.BODY] == page.sections[Section.BODY]
    return outcome if outcome.pinned_as or (is_same and not OUTDATED.get(db)) else None


def _read(db: Database, places: Sequence[Page | Path | str], delay: float) -> Iterator[Reading]:
    fetched = {}
    if urls := [place for place in places if isinstance(place, str)]:
        from crawler.engine.fetch import fetch_for
        from crawler.frontier.scope import Scope

        fetched = dict(fetch_for(db, urls, Scope(named=map(host_of, urls)), delay))
    for place in places:
        if isinstance(place, str):
            visit = fetched[place]
            excluded = visit.excluded or (LISTING if visit.page and is_listing(visit.page) else None)
            yield Reading(place, visit.page, visit.reason or "", Fault.UNREACHABLE, excluded=excluded)
        else:
            yield from [Reading(place.url, place)] if isinstance(place, Page) else read_path(place)


def _terms(models: Models, page: Page, category: int | None) -> list[str]:
    if (count := len(bag(page, dict.fromkeys(EXTRACTED, 1)).ids)) < FEW_TERMS:
        few = counted(count, "different term")
        logger.warning("Warning: the page has too little text (%s) for a sure result.", few)
    return [word for word, _ in models.model.deciding_terms(page, category)] if category else []
