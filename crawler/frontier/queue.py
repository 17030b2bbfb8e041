"""The frontier: releases the best link that may be requested now, and takes back what came of it."""

import heapq
import math
import time
from collections.abc import Callable

from crawler.frontier import robots
from crawler.frontier.hosts import Host, Hosts
from crawler.frontier.intake import TRAP, Intake
from crawler.frontier.ledger import Ledger
from crawler.frontier.robots import Inquiry, Robots, Rules
from crawler.frontier.traps import Traps
from crawler.scope import PRIVATE, Scope
from crawler.store import frontier as rows
from crawler.store.database import Database, transaction
from crawler.store.frontier import DEFERRED, DONE, FAILED, SKIPPED, WAITING, Entry
from crawler.urls import host_of, split_url
from crawler.visit import Trouble, Visit

DISALLOWED = "disallowed by robots.txt"
ATTEMPTS = 3
STALE = 0.8  # a link whose score has sunk below this share of its stored one goes back in the queue
PATIENCE = 0.2  # a link this much worse than one that is about to be free is not worth a request yet
SEED_PATIENCE = 10  # seconds that the crawl waits for the seeds of a host in trouble
SLOW = 2  # seconds after which nobody waits for a host's answer
# Few requests at once let each answer inform the next choice, which matters most while little is known.
WINDOW, WIDENING = 4, 24  # at first; and the requests after which one more is allowed
BRIEF = 0.4  # seconds after which a request no longer counts against the window
TURN = 200  # links looked at in one call, so that refusing thousands does not stall the crawl


class Frontier:
    def __init__(
        self,
        db: Database,
        scope: Scope,
        *,
        delay: float,
        budget: float = math.inf,
        min_score: float = 0.0,
        owns: Callable[[str], bool] | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.scope, self.budget, self.clock = scope, budget, clock
        self.requests = 0
        self.only_seeds = False
        self.appraise: Callable[[Entry], float] = lambda entry: entry.score  # its worth as of now
        self.before_flush: Callable[[], None] = lambda: None  # to write more in the same transaction
        self.ledger = Ledger(db)
        self.hosts = Hosts(delay)
        self._traps = Traps(rows.family_sizes(db), rows.count_pages(db))
        self.intake = Intake(self.ledger, scope, self._traps, min_score, owns)
        self._robots = Robots()
        self._retries: list[tuple[float, int]] = []  # when, and the key of a lease that is held till then
        self._sent: list[tuple[float, Entry]] = []
        for name, score in rows.host_bests(db):
            self.hosts.offer(name, score)

    def next(self) -> Entry | Inquiry | None:
        """The next thing to request: a link, or the robots.txt that has to come before it."""
        now = self.clock()
        while self._retries and self._retries[0][0] <= now:
            entry = self.ledger.leased.pop(heapq.heappop(self._retries)[1])
            self.hosts.offer(entry.host, entry.score)
        for _ in range(TURN):
            host = self.hosts.best_ready(now) if self.requests < self.budget else None
            if host is None or self._must_wait(host, now):
                break
            if task := self._take(host, now):
                self.hosts.begin(host, now)
                return task
        return None

    def wait(self) -> float | None:
        """Seconds until time alone may give `next` something; None if only an answer can."""
        return None if self.requests >= self.budget else self._next_chance()

    def has_links(self) -> bool:
        """Whether there is anything left to request, budget or no budget."""
        if self.only_seeds:
            return any(host.best > 1 for host in self.hosts.with_links()) or bool(self._retries)
        return self._next_chance() is not None or any(self.hosts.coming(self.clock()))

    def _next_chance(self) -> float | None:
        now = self.clock()
        times = [self.hosts.next_ready_at(), self._retries[0][0] if self._retries else None]
        if host := self.hosts.best_ready(now):
            times.append(now + (BRIEF / 2 if self._must_wait(host, now) else 0))
        return min((max(when - now, 0) for when in times if when is not None), default=None)

    def seeds_pending(self) -> bool:
        """Whether a seed is on its way, or soon will be."""
        now = self.clock()
        if any(entry.score > 1 for entry in self.ledger.leased.values()):
            return True
        return self.requests < self.budget and any(
            host.best > 1 and not host.down and (not host.failures or host.ready_at < now + SEED_PATIENCE)
            for host in [*self.hosts.coming(now), *filter(None, [self.hosts.best_ready(now)])]
        )

    def _must_wait(self, host: Host, now: float) -> bool:
        if host.best > 1:
            return False
        self._sent = [it for it in self._sent if it[0] > now - BRIEF and it[1].key in self.ledger.leased]
        if self.only_seeds or len(self._sent) >= WINDOW + self.requests // WIDENING:
            return True
        return bool(self.intake.min_score) and any(
            host.priority < PATIENCE * min(other.priority, 1)
            and not other.failures
            and other.delay <= self.hosts.delay
            and now - other.asked_at < SLOW + other.delay
            for other in self.hosts.coming(now)
        )

    def _take(self, host: Host, now: float) -> Entry | Inquiry | None:
        """Lease the host's best link, or learn something that changes which one that is."""
        entry, runner_up = self._two_best(host)
        if entry is None or entry.score < host.best * STALE or (host.best > 1 >= entry.score):
            self.hosts.set_best(host, entry.score if entry else None)
            return None
        origin = split_url(entry.url)[0]
        rules = self._robots.rules(origin, now)
        if not self._passes(entry, rules):
            self.flush()
            return None
        if rules is None:
            host.blocked = True
            return self._robots.inquiry(origin)
        entry.attempts += 1
        self.requests += 1
        self._traps.spend(entry.family)
        self._sent.append((now, entry))
        self.ledger.leased[entry.key] = entry
        self.hosts.set_best(host, runner_up.score if runner_up else None)
        return entry

    def _two_best(self, host: Host) -> tuple[Entry | None, Entry | None]:
        leased = self.ledger.leased
        count = 2 + sum(entry.host == host.name for entry in leased.values())
        stored = rows.best_waiting(self.ledger.db, host.name, count)
        best = [entry for entry in self.ledger.current(stored) if entry.key not in leased]
        if any(entry.state != WAITING for entry in best):
            self.flush()
            return self._two_best(host)
        return best[0] if best else None, best[1] if len(best) > 1 else None

    def _passes(self, entry: Entry, rules: Rules | None) -> bool:
        """The last checks before a request. An entry that fails one is marked with the reason."""
        if self.intake.refusal(entry):
            self.intake.admit(entry)
        elif not self._traps.allows(entry.family):
            self.ledger.mark(entry, SKIPPED, TRAP)
        elif rules and rules.unreachable:
            self.ledger.mark(entry, DEFERRED, rules.unreachable)
        elif rules and not rules.allows(entry.url):
            self.ledger.mark(entry, SKIPPED, DISALLOWED)
        elif entry.score <= 1 and (worth := self.appraise(entry)) < STALE * entry.score:
            self.intake.rate([entry], [worth])
        else:
            return True
        return False

    def answered(self, visit: Visit) -> None:
        """Free the host as soon as its answer is in. The lease lasts until the visit is settled."""
        trouble = {Trouble.HOST: 1, Trouble.SLOW: 3}.get(visit.trouble, 0)  # type: ignore[arg-type]
        self.hosts.end(self.hosts[visit.entry.host], self.clock(), trouble=trouble, rest=visit.retry_after)

    def answered_robots(self, inquiry: Inquiry, visit: Visit, body: bytes) -> None:
        host, now = self.hosts[host_of(inquiry.origin + "/")], self.clock()
        rules = self._rules_from(inquiry, visit, body)
        host.blocked = False
        host.requests -= 1
        if rules:
            self._robots.learn(inquiry.origin, rules, now)
            host.delay = max(host.delay, rules.delay)
        backoff = 2.0 ** (inquiry.attempts - 1) if visit.trouble and not rules else 0.0
        self.hosts.end(host, now, rest=max(backoff, visit.retry_after or 0))

    def _rules_from(self, inquiry: Inquiry, visit: Visit, body: bytes) -> Rules | None:
        """The rules that an answer amounts to; None if the inquiry has to go on."""
        if visit.redirect and inquiry.redirects < robots.MAX_REDIRECTS:
            if refusal := self.scope.refusal(visit.redirect, host_of(visit.redirect)):
                return Rules(unreachable=f"robots.txt redirects elsewhere ({refusal})")
            inquiry.url, inquiry.redirects = visit.redirect, inquiry.redirects + 1
            return None
        if visit.status and not visit.trouble:
            return Rules() if visit.reason or visit.redirect else Rules.parse(body)
        inquiry.attempts += 1
        if visit.trouble in (Trouble.HOST, Trouble.PAGE) and inquiry.attempts < robots.ATTEMPTS:
            return None
        return Rules(unreachable=f"robots.txt: {visit.reason}" if visit.status else visit.reason)

    def settle(self, visit: Visit) -> None:
        """Record a visit's outcome, to be written by the next flush."""
        entry = visit.entry
        if visit.trouble is Trouble.PAGE and entry.attempts < ATTEMPTS:
            heapq.heappush(self._retries, (self.clock() + 2 ** (entry.attempts - 1), entry.key))
            self.ledger.mark(entry, WAITING, visit.reason)
            return
        if visit.redirect:
            self.ledger.mark(entry, WAITING)  # so that it can be found while its lease ends
        del self.ledger.leased[entry.key]
        if visit.redirect:
            self.intake.add_redirect(entry, visit.redirect)
        elif visit.trouble and entry.attempts < ATTEMPTS:
            if entry.score <= 1:  # other pages get a turn, and show whether it is the host that is ill
                entry.score /= 2
            self.ledger.mark(entry, DEFERRED if visit.trouble is Trouble.SLOW else WAITING, visit.reason)
        elif visit.page or visit.listing:
            self.ledger.mark(entry, DONE, None if visit.page else "sitemap or feed")
        else:
            self.ledger.mark(entry, SKIPPED if visit.reason == PRIVATE else FAILED, visit.reason)

    def flush(self) -> None:
        if not self.ledger.has_changes:
            return
        with transaction(self.ledger.db):
            self.before_flush()
            changed = self.ledger.flush()
        best: dict[str, float] = {}
        for entry in changed:
            if entry.state == WAITING and entry.score >= best.get(entry.host, 0):
                best[entry.host] = entry.score
        for name, score in best.items():
            self.hosts.offer(name, score)
