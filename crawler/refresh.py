"""Revisiting the listed pages, to keep the directory true."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from classifier.boilerplate import without_blocks
from classifier.errors import WebgroveError
from classifier.junk import NO_TEXT
from classifier.page import EXTRACTED, Page
from crawler.fetch import fetch
from crawler.frontier.queue import Frontier
from crawler.judge import Judge
from crawler.scope import Scope
from crawler.store import frontier as rows
from crawler.store import revisits as store
from crawler.store.categories import load_tree
from crawler.store.database import Database, transaction
from crawler.store.pages import file_pages, load_pages, repeated_blocks
from crawler.store.provenance import load_outcome
from crawler.store.revisits import DEAD, Due
from crawler.store.seeds import named_hosts
from crawler.store.visits import save_text
from crawler.urls import host_of, split_url, url_key
from crawler.visit import NOINDEX, Visit

NOT_MODIFIED = 304
REFUSALS = (401, 403, 407, 429, 451)  # they turn a crawler away, and say nothing of the page
NEW_LINK_SCORE = 0.3  # higher puts new links before more of those that already wait


class Status(StrEnum):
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
    status: Status
    detail: str = ""


class Refresh:
    """Each page's outcome is saved as it arrives, so a run can be stopped at any time."""

    def __init__(self, db: Database, judge: Judge, hosts: Collection[str], retire_after: int) -> None:
        self._db, self._judge, self._hosts, self._retire_after = db, judge, hosts, retire_after
        self._named = named_hosts(db)
        self._frontier = Frontier(db, Scope(hosts, self._named), delay=0)
        self._unanswered: list[tuple[Due, Visit]] = []
        self._is_online = False

    def run(self, pages: Sequence[Due], delay: float, report: Callable[[Finding], None]) -> None:
        by_url = {page.url: page for page in pages}

        def on_visit(url: str, visit: Visit) -> None:
            self._is_online |= visit.status is not None
            if visit.status is None and visit.entry.state != rows.SKIPPED:
                self._unanswered.append((by_url[url], visit))
            else:
                self._save(by_url[url], visit, report)

        headers = {page.url: _conditions(page) for page in pages}
        fetch(by_url, on_visit, delay=delay, hosts=self._hosts, named=self._named, headers=headers)
        if self._unanswered and not self._is_online:
            page, visit = self._unanswered[0]
            raise WebgroveError(
                f"No page answered ({host_of(page.url)}: {visit.reason}). "
                "This machine may be offline, so none was counted as dead."
            )
        for page, visit in self._unanswered:
            self._save(page, visit, report)

    def _save(self, page: Due, visit: Visit, report: Callable[[Finding], None]) -> None:
        with transaction(self._db):
            findings = list(self._examine(page, visit))
        for finding in findings:
            report(finding)

    def _examine(self, due: Due, visit: Visit) -> Iterator[Finding]:
        if due.is_hub:
            if visit.page and visit.excluded in (None, NOINDEX):
                store.note_validators(self._db, due.id, visit.etag, visit.last_modified)
                yield from self._queue_new_links(due, visit.page)
        elif visit.status == NOT_MODIFIED and not due.excluded:
            store.note_alive(self._db, due.id)
            yield Finding(due.url, Status.UNCHANGED)
        elif _tells_nothing(visit):
            yield Finding(due.url, Status.SKIPPED, visit.excluded or visit.reason or "")
        elif visit.page is None or visit.excluded:
            yield self._fail(due, visit.excluded or visit.reason or "no page")
        else:
            page = without_blocks(visit.page, repeated_blocks(self._db, host_of(due.url)))
            yield from self._compare(due, replace(visit, page=page), page)

    def _compare(self, due: Due, visit: Visit, page: Page) -> Iterator[Finding]:
        before = load_pages(self._db, [due.id])[due.id]
        has_changed = any(page.sections[section] != before.sections[section] for section in EXTRACTED)
        has_moved = url_key(page.url) != url_key(due.url)
        if has_changed and has_moved and split_url(page.url)[1] == "/" != split_url(due.url)[1]:
            yield self._fail(due, "redirects to a front page")
            return
        details = [f"now at {page.url}"] if has_moved else []
        store.note_alive(self._db, due.id)
        store.note_validators(self._db, due.id, visit.etag, visit.last_modified)
        if has_changed:
            save_text(self._db, due.id, visit)
            file_pages(self._db, [(due.id, self._judge.decide([page])[0])])
        outcome = load_outcome(self._db, due.id)
        category = outcome and outcome.category_id
        if category != due.category:
            details.append(f"now in {load_tree(self._db).path(category)}" if category else "now off topic")
        status = Status.CHANGED if has_changed else Status.MOVED if has_moved else Status.UNCHANGED
        yield Finding(due.url, Status.RESTORED if due.excluded else status, "; ".join(details))
        if category:
            yield from self._queue_new_links(due, page)

    def _fail(self, due: Due, reason: str) -> Finding:
        count = store.note_failure(self._db, due.id, reason)
        if due.excluded:
            return Finding(due.url, Status.DEAD, f"{reason}; retired earlier")
        if reason == NOINDEX:  # the site's own wish, which needs no second opinion
            store.retire(self._db, due.id, NOINDEX)
            return Finding(due.url, Status.RETIRED, reason)
        if count >= self._retire_after:
            store.retire(self._db, due.id, DEAD)
        status = Status.RETIRED if count >= self._retire_after else Status.DEAD
        return Finding(due.url, status, f"{reason}; failure {count} of {self._retire_after}")

    def _queue_new_links(self, due: Due, page: Page) -> list[Finding]:
        """Leave the URLs that the crawl has never heard of for its next run to fetch and judge."""
        known, intake = rows.last_id(self._db), self._frontier.intake
        entries, _ = intake.add_links(self._frontier.ledger.get(due.id), page.links)
        new = [entry for entry in entries if entry.id > known]
        intake.rate(new, [NEW_LINK_SCORE] * len(new))
        self._frontier.flush()
        return [Finding(entry.url, Status.NEW, f"linked from {due.url}") for entry in new]


def _conditions(page: Due) -> dict[str, str]:
    """A retired page must show all of itself to come back."""
    validators = {"If-None-Match": page.etag, "If-Modified-Since": page.last_modified}
    return {name: value for name, value in validators.items() if value and not page.excluded}


def _tells_nothing(visit: Visit) -> bool:
    """Whether the page may well be there for a person, though this visit could not read it."""
    is_unreadable = visit.status == 200 and (visit.page is None or visit.excluded == NO_TEXT)
    return is_unreadable or visit.status in REFUSALS or visit.entry.state == rows.SKIPPED
