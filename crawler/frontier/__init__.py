"""The frontier: every URL that a crawl has heard of, what each is worth, and which is next.

`Frontier` is its one interface. It knows neither Scrapy nor SQL.
"""

import heapq
import time
from collections.abc import Iterable, Sequence

from classifier.page import Link
from classifier.relevance.focus import Focus
from crawler.frontier import handover
from crawler.frontier.intake import MAX_REDIRECTS
from crawler.frontier.queue import Queue
from crawler.frontier.robots import RobotsRequest
from crawler.items import (
    DEFERRED,
    DONE,
    DUPLICATE,
    FAILED,
    PRIVATE,
    SKIPPED,
    WAITING,
    Candidate,
    Trouble,
    Visit,
)
from crawler.store.state import RESTING
from crawler.urls import host_of

ATTEMPTS = 3
FAILURES = {Trouble.HOST: 1, Trouble.SLOW: 3}  # as which each kind of trouble counts against its host


class Frontier(Queue):
    """A URL is added, released by `next`, `answered`, and then settled. `flush` saves all that."""

    def get(self, id: int) -> Candidate:
        return self._ledger.get(id)

    def add_seed(self, url: str) -> Candidate:
        """Put a URL before all links. One that failed or was refused gets another chance."""
        return self._intake.add_seed(url)

    def add_links(
        self, source: Candidate, links: Iterable[Link], score: float, *, only_new: bool = False
    ) -> list[Candidate]:
        """Record links that no model judges, and return those that now have at least this score."""
        known = self._ledger.last_id if only_new else 0
        candidates = [it for it in self._intake.add_links(source, links)[0] if it.id > known]
        self._intake.rate(candidates, [max(it.score, score) for it in candidates])
        return candidates

    def follow(self, visit: Visit, relevance: float) -> list[Candidate]:
        """Record and score a page's links, and return those that were still open, pruned ones too."""
        return self._steering.follow(visit, relevance)

    def refocus(self, focus: Focus) -> None:
        """Score links by this from now on, and bring the best waiting ones into line with it."""
        self._steering.refocus(focus)
        self.only_seeds = False
        self.flush()

    def ask_again(self, id: int) -> None:
        """Queue a fetched URL once more, for a caller that keeps no pages."""
        if (candidate := self.get(id)).state == DONE and candidate.attempts < MAX_REDIRECTS:
            candidate.target_id = None
            self._intake.admit(candidate)

    def receive(self, links: Sequence[handover.ForeignLink]) -> None:
        """Take in the links that another worker found."""
        handover.receive(links, self._ledger, self._intake, self._steering.scorer)

    def lease_foreign(self, key: int, url: str) -> Candidate | None:
        """A seed that another worker has fetched, as if it were released here; None if it is known."""
        candidate = self._ledger.find([key]).get(key) or self.add_seed(url)
        if candidate.state == DONE:
            return None
        self._ledger.leased[candidate.key] = candidate
        return candidate

    def answered(self, visit: Visit) -> None:
        """Free the host as soon as its answer is in. The lease lasts until the visit is settled."""
        host, failures = self._hosts[visit.candidate.host], FAILURES.get(visit.trouble or Trouble.PAGE, 0)
        self._hosts.end(host, self._clock(), trouble=failures, rest=visit.retry_after)

    def answered_robots(self, request: RobotsRequest, visit: Visit, body: bytes) -> None:
        host, rules = self._hosts[host_of(request.origin + "/")], self._robots.answered(request, visit, body)
        host.blocked = False
        host.requests -= 1
        if rules:
            host.delay = max(host.delay, rules.delay)
        backoff = 2.0 ** (request.attempts - 1) if visit.trouble and not rules else 0.0
        self._hosts.end(host, self._clock(), rest=max(backoff, visit.retry_after or 0))

    def settle(self, visit: Visit) -> None:
        """Learn from a visit's outcome, and end its lease unless it is to be tried again at once."""
        candidate, ledger = visit.candidate, self._ledger
        self._note(visit)
        if visit.trouble is Trouble.PAGE and candidate.attempts < ATTEMPTS:
            heapq.heappush(self._retries, (self._clock() + 2 ** (candidate.attempts - 1), candidate.key))
            ledger.mark(candidate, WAITING, visit.reason)
            return
        if visit.redirect:
            ledger.mark(candidate, WAITING)  # so that it can be found while its lease ends
        del ledger.leased[candidate.key]
        if visit.redirect:
            self._intake.add_redirect(candidate, visit.redirect)
        elif visit.trouble and candidate.attempts < ATTEMPTS:
            if not candidate.is_seed:  # other pages get a turn, and show whether it is the host that is ill
                candidate.score /= 2
            ledger.mark(candidate, DEFERRED if visit.trouble is Trouble.SLOW else WAITING, visit.reason)
        elif visit.page or visit.listing:
            ledger.mark(candidate, DONE, None if visit.page else "sitemap or feed")
        else:
            ledger.mark(candidate, SKIPPED if visit.reason == PRIVATE else FAILED, visit.reason)

    def _note(self, visit: Visit) -> None:
        self._steering.note_outcome(visit)
        if visit.page and visit.excluded == DUPLICATE:
            self._intake.distrust(visit.candidate, visit.page.links)
        if visit.retry_after:
            db, now = self._ledger.db, time.time()
            resting = {host: until for host, until in RESTING.get(db).items() if until > now}
            RESTING.set(db, resting | {visit.candidate.host: now + visit.retry_after})
