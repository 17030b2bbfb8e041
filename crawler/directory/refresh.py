"""Revisiting the listed pages, to keep the directory true."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from classifier.errors import WebgroveError
from classifier.extract.boilerplate import without_blocks
from classifier.extract.junk import NO_TEXT, WALLS
from classifier.extract.summary import wording_of
from classifier.page import EXTRACTED, Page
from classifier.relevance import MIN_SCORE
from classifier.relevance.links import LinkModel
from classifier.sites import site_of
from crawler.directory.listing import Listing
from crawler.engine.fetch import fetch_for
from crawler.frontier import Frontier
from crawler.frontier.scope import Scope
from crawler.items import DEAD, NOINDEX, SKIPPED, WAITING, Visit
from crawler.messages import counted
from crawler.models.fitted import Models
from crawler.models.sites import update_sites
from crawler.models.trainer import Trainer
from crawler.store import revisits as store
from crawler.store.categories import load_tree
from crawler.store.frontier import last_id
from crawler.store.markup import save_markup
from crawler.store.pages import file_pages, load_own_pages, load_pages, repeated_blocks
from crawler.store.provenance import load_outcome
from crawler.store.revisits import Due
from crawler.store.sites import hide_parts
from crawler.store.visits import save_text
from crawler.urls import host_of, split_url, url_key

logger = logging.getLogger(__name__)

NOT_MODIFIED = 304
REFUSALS = (401, 403, 407, 429, 451)  # they turn a crawler away, and say nothing of the page
NEW_LINK_SCORE = 0.3  # higher puts new links before more of those that already wait


class Change(StrEnum):
    UNCHANGED = "unchanged"
    CHANGED = "changed"
    MOVED = "moved"
    NEW = "new"
    DEAD = "dead"
    RETIRED = "retired"
    RESTORED = "restored"
    SKIPPED = "skipped"


class Finding(NamedTuple):
    url: str
    status: Change
    detail: str = ""


def refresh(
    trainer: Trainer, branch: str, scope: Scope, delay: float, retire_after: int
) -> Iterator[Finding]:
    """Each page's outcome is saved as it arrives, so a run can be stopped at any time."""
    db = trainer.db
    pages = {page.url: page for page in store.due_pages(db, Listing(db, branch=branch).categories())}
    logger.info("Revisiting %s.", counted(len(pages), "page"))
    examiner, unanswered, is_online = _Examiner(trainer, scope, retire_after), [], False
    headers = {url: _conditions(page) for url, page in pages.items()}
    sitemaps = store.due_sitemaps(db, set(map(host_of, pages)))
    for url, visit in fetch_for(db, [*pages, *sitemaps], scope, delay, headers):
        if url in sitemaps:
            yield from trainer.until_saved(partial(examiner.save_sitemap, sitemaps[url], visit))
            continue
        is_online |= visit.status is not None
        if visit.status is None and visit.candidate.state != SKIPPED:
            unanswered.append((pages[url], visit))
        else:
            yield from trainer.until_saved(partial(examiner.save, pages[url], visit))
    for page, visit in unanswered:
        if not is_online:
            raise WebgroveError(
                f"No page answered ({host_of(page.url)}: {visit.reason}). "
                "This machine may be offline, so none was counted as dead."
            )
        yield from trainer.until_saved(partial(examiner.save, page, visit))
    update_sites(trainer)


class _Examiner:
    def __init__(self, trainer: Trainer, scope: Scope, retire_after: int) -> None:
        self._trainer, self._db, self._retire_after = trainer, trainer.db, retire_after
        self._frontier = Frontier(
            trainer.db, scope, delay=0, min_score=MIN_SCORE, link_model=LinkModel.fitted()
        )

    def save(self, due: Due, visit: Visit, models: Models) -> list[Finding]:
        with self._trainer.writing(models.tree):
            findings = list(self._examine(due, visit, models))
            hide_parts(self._db)
            return findings

    def save_sitemap(self, id: int, visit: Visit, models: Models) -> list[Finding]:
        """A sitemap may bring thousands of URLs, so they are scored, and only promising ones reported."""
        if not visit.listing:
            return []
        if self._frontier.only_seeds:
            self._frontier.refocus(self._trainer.focus(models))
        with self._trainer.writing(models.tree):
            source, known = self._frontier.get(id), last_id(self._db)
            found = self._frontier.follow_sitemap(replace(visit, candidate=source))
            self._frontier.flush()
        new = [it for it in found if it.id > known and it.state == WAITING]
        return [Finding(it.url, Change.NEW, f"listed in {source.url}") for it in new]

    def _examine(self, due: Due, visit: Visit, models: Models) -> Iterator[Finding]:
        if due.is_hub:
            if visit.page and visit.excluded in (None, NOINDEX):
                store.note_validators(self._db, due.id, visit.etag, visit.last_modified)
                yield from self._queue_new_links(due, visit.page)
        elif visit.status == NOT_MODIFIED and not due.excluded:
            store.note_alive(self._db, due.id)
            yield Finding(due.url, Change.UNCHANGED)
        elif _tells_nothing(visit):
            yield Finding(due.url, Change.SKIPPED, visit.excluded or visit.reason or "")
        elif visit.page is None or visit.excluded:
            yield self._fail(due, visit.excluded or visit.reason or "no page")
        else:
            page = without_blocks(visit.page, template := repeated_blocks(self._db, host_of(due.url)))
            own = replace(visit, page=page, wording=wording_of(page, visit.byline, template))
            yield from self._compare(due, own, page, models)

    def _compare(self, due: Due, visit: Visit, page: Page, models: Models) -> Iterator[Finding]:
        before = load_own_pages(self._db, [due.id])[due.id]
        has_changed = any(page.sections[section] != before.sections[section] for section in EXTRACTED)
        has_moved = url_key(page.url) != url_key(due.url)
        if has_changed and has_moved and split_url(page.url)[1] == "/" != split_url(due.url)[1]:
            yield self._fail(due, "redirects to a front page")
            return
        details = [f"now at {page.url}"] if has_moved else []
        store.note_alive(self._db, due.id)
        store.note_validators(self._db, due.id, visit.etag, visit.last_modified)
        if has_changed or not due.has_markup:
            save_text(self._db, due.id, visit)
            save_markup(self._db, due.id, visit.html)
        if has_changed:
            file_pages(self._db, [(due.id, models.classify([*load_pages(self._db, [due.id]).values()])[0])])
        outcome = load_outcome(self._db, due.id)
        category = outcome and outcome.category_id
        if category != due.category:
            details.append(f"now in {load_tree(self._db).path(category)}" if category else "now off topic")
        status = Change.CHANGED if has_changed else Change.MOVED if has_moved else Change.UNCHANGED
        yield Finding(due.url, Change.RESTORED if due.excluded else status, "; ".join(details))
        if category:
            yield from self._queue_new_links(due, page)

    def _fail(self, due: Due, reason: str) -> Finding:
        count = store.note_failure(self._db, due.id, reason)
        if due.excluded:
            return Finding(due.url, Change.DEAD, f"{reason}; retired earlier")
        if reason == NOINDEX:  # the site's own wish, which needs no second opinion
            store.retire(self._db, due.id, NOINDEX)
            return Finding(due.url, Change.RETIRED, reason)
        if count >= self._retire_after:
            store.retire(self._db, due.id, DEAD)
        status = Change.RETIRED if count >= self._retire_after else Change.DEAD
        return Finding(due.url, status, f"{reason}; failure {count} of {self._retire_after}")

    def _queue_new_links(self, due: Due, page: Page) -> list[Finding]:
        """Leave the URLs that the crawl has never heard of for its next run to fetch and judge."""
        links = page.links
        if self._frontier.quotas:  # its own site has been sampled
            links = tuple(it for it in links if site_of(host_of(it.url)) != site_of(host_of(due.url)))
        new = self._frontier.add_links(self._frontier.get(due.id), links, NEW_LINK_SCORE, only_new=True)
        self._frontier.flush()
        return [Finding(candidate.url, Change.NEW, f"linked from {due.url}") for candidate in new]


def _conditions(page: Due) -> dict[str, str]:
    """A retired page must show all of itself to come back, and so must one whose markup was not kept."""
    validators = {"If-None-Match": page.etag, "If-Modified-Since": page.last_modified}
    return {
        name: value for name, value in validators.items() if value and not page.excluded and page.has_markup
    }


def _tells_nothing(visit: Visit) -> bool:
    """Whether the page may well be there for a person, though this visit could not read it."""
    is_unreadable = visit.status in (200, 202) and (visit.page is None or visit.excluded in (NO_TEXT, *WALLS))
    return (
        is_unreadable or visit.reason in WALLS or visit.status in REFUSALS or visit.candidate.state == SKIPPED
    )
