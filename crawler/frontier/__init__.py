"""The frontier: every URL that a crawl has heard of, what each is worth, and which is next.

`Frontier` is its one interface. It knows neither Scrapy nor SQL.
"""

import logging
import time
from collections.abc import Iterable, Sequence

from classifier.page import Link
from classifier.relevance.focus import Focus
from crawler.frontier import handover
from crawler.frontier.hosts import MAX_REST
from crawler.frontier.intake import MAX_REDIRECTS, by_key
from crawler.frontier.patience import Host
from crawler.frontier.queue import Queue
from crawler.frontier.robots import RobotsRequest
from crawler.items import (
    DEFERRED,
    DONE,
    DUPLICATE,
    ELSEWHERE,
    FAILED,
    PRIVATE,
    READ_AS_LIST,
    SKIPPED,
    WAITING,
    Candidate,
    Trouble,
    Visit,
)
from crawler.messages import duration
from crawler.store import frontier as rows
from crawler.store.state import RESTING
from crawler.urls import host_of

logger = logging.getLogger(__name__)

ATTEMPTS = 3  # at first; and then one in each later run
NOTABLE_DELAY = 10  # seconds, from which the user is told, and robots.txt is not counted as a page


class Frontier(Queue):
    """A URL is added, released by `next`, `answered`, and then settled. `flush` saves all that."""

    def get(self, id: int) -> Candidate:
        return self._ledger.get(id)

    def add_seed(self, url: str) -> Candidate:
        """Put a URL before all links."""
        return self._intake.add_seed(url)

    def add_sample(self, url: str, source: Candidate) -> Candidate:
        """Put a URL by which a site is to be judged before all links."""
        return self._intake.add_sample(url, source)

    def add_links(
        self, source: Candidate, links: Iterable[Link], score: float, *, only_new: bool = False
    ) -> list[Candidate]:
        """Record links that no model judges, and return those that now have at least this score."""
        known = self._ledger.last_id if only_new else 0
        candidates = [it for it in self._intake.add_links(source, by_key(links)) if it.id > known]
        self._intake.rate(candidates, [max(it.score, score) for it in candidates])
        return candidates

    def follow(self, visit: Visit, relevance: float) -> list[Candidate]:
        """Record and score a page's links, and return those that were still open, pruned ones too."""
        return self._steering.follow(visit, relevance)

    def follow_sitemap(self, visit: Visit) -> list[Candidate]:
        """Record and score the links of a sitemap or feed, and return those that no page has vouched for."""
        return self._steering.sitemaps.follow(visit)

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
        handover.receive(links, self._ledger, self._intake, self.scorer)

    def hand_over_again(self) -> None:
        """Send other workers all their links once more, since those on the way may have been lost."""
        for candidate in rows.skipped_for(self._ledger.db, ELSEWHERE, self._intake.min_score):
            self._intake.admit(candidate)
        self.flush()

    def lease_foreign(self, key: int, url: str) -> Candidate | None:
        """A seed that another worker has fetched, as if it were released here; None if it is known."""
        candidate = self._ledger.find([key]).get(key) or self.add_seed(url)
        if candidate.state == DONE:
            return None
        self._ledger.leased[candidate.key] = candidate
        return candidate

    def answered(self, visit: Visit) -> None:
        """Free the host as soon as its answer is in. The lease lasts until the visit is settled."""
        host = self._hosts[visit.candidate.host]
        self._end(host, visit, host.delay)

    def answered_robots(self, request: RobotsRequest, visit: Visit, body: bytes) -> None:
        host, rules = self._hosts[host_of(request.origin + "/")], self._robots.answered(request, visit, body)
        host.blocked = False
        if rules and rules.delay > host.delay:
            host.delay = min(rules.delay, MAX_REST)
            if host.delay >= NOTABLE_DELAY:
                logger.warning("%s asks for %s between requests.", host.name, duration(host.delay))
        if rules and not visit.retry_after:  # its links can be put off at once
            visit.trouble = None
        self._end(host, visit, host.delay if host.delay < NOTABLE_DELAY else self._hosts.delay)

    def _end(self, host: Host, visit: Visit, delay: float) -> None:
        """A rest that the server asked for binds later runs, and other workers, too."""
        self._hosts.end(host, visit, self._clock(), delay)
        asked = {it.name: visit.retry_after for it in host.servers if visit.retry_after}
        if delay >= NOTABLE_DELAY:
            asked[host.name] = max(delay, visit.retry_after or 0)
        if asked:
            db, now = self._ledger.db, time.time()
            rests = {name: now + min(seconds, MAX_REST) for name, seconds in asked.items()}
            RESTING.set(db, {name: until for name, until in RESTING.get(db).items() if until > now} | rests)
            if self._share and visit.retry_after:
                self._share.tell_rests(rests)

    def settle(self, visit: Visit) -> None:
        """Learn from a visit's outcome, and end its lease. No failure that may pass loses the URL."""
        candidate, ledger = visit.candidate, self._ledger
        if not visit.trouble:
            self._steering.note_outcome(visit)
        if visit.page and visit.excluded == DUPLICATE:
            self._intake.distrust(candidate, visit.page.links)
        if visit.redirect:
            ledger.mark(candidate, WAITING)  # so that it can be found while its lease ends
        del ledger.leased[candidate.key]
        if visit.redirect:
            self._intake.add_redirect(candidate, visit.redirect)
        elif visit.trouble:
            if not candidate.is_chosen:  # others get a turn, and show whether it is the host that is ill
                candidate.score = max(candidate.score / 2, min(candidate.score, self._intake.min_score))
            is_put_off = visit.trouble is Trouble.SLOW or candidate.attempts >= ATTEMPTS
            ledger.mark(candidate, DEFERRED if is_put_off else WAITING, visit.reason)
        elif visit.page or visit.listing:
            ledger.mark(candidate, DONE, None if visit.page else READ_AS_LIST)
        else:
            ledger.mark(candidate, SKIPPED if visit.reason == PRIVATE else FAILED, visit.reason)
