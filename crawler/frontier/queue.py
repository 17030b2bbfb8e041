"""Which link is next: the best one that may be requested now."""

import math
import time
from collections.abc import Callable

from classifier.relevance.links import LinkModel
from crawler.frontier import handover
from crawler.frontier.hosts import Hosts
from crawler.frontier.intake import Intake
from crawler.frontier.ledger import Ledger
from crawler.frontier.patience import Host
from crawler.frontier.quotas import Quotas
from crawler.frontier.robots import Robots, RobotsRequest, Rules
from crawler.frontier.scope import Scope
from crawler.frontier.steering import Steering
from crawler.frontier.traps import Traps
from crawler.items import DEFERRED, DISALLOWED, SAMPLED, SKIPPED, TRAP, WAITING, Candidate
from crawler.messages import duration
from crawler.store import frontier as rows
from crawler.store.database import Database, transaction
from crawler.store.state import ENTRIES, RESTING
from crawler.urls import split_url

STALE = 0.8  # a link whose score has sunk below this share of its stored one goes back in the queue
PATIENCE = 0.2  # a link this much worse than one that is about to be free is not worth a request yet
SEED_PATIENCE = 10  # seconds that the crawl waits for the seeds of a host in trouble
SLOW = 2  # seconds after which nobody waits for a host's answer
# Few requests at once let each answer inform the next choice, which matters most while little is known.
WINDOW, WIDENING = 4, 24  # at first; and the requests after which one more is allowed
WINDOW_SECONDS = 0.4  # after which a request no longer counts against the window
TURN = 200  # links looked at in one call, so that refusing thousands does not stall the crawl


class Queue:
    """The half of `Frontier` that releases links."""

    def __init__(
        self,
        db: Database,
        scope: Scope,
        *,
        delay: float,
        budget: float = math.inf,
        min_score: float = 0.0,
        link_model: LinkModel | None = None,
        share: handover.Share | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """Given a `link_model`, it releases only seeds until it has a focus to score the links by."""
        self.scope, self.budget, self.requests = scope, budget, 0
        self.only_seeds = link_model is not None
        self._share, self._clock = share, clock
        self._ledger, self._robots = Ledger(db), Robots(scope, clock)
        self._hosts = Hosts(delay, share.workers if share else 1)
        self._traps = Traps(rows.family_sizes(db), rows.count_pages(db))
        self._intake = Intake(self._ledger, scope, self._traps, min_score, share.owns if share else None)
        self._steering = Steering(
            self._ledger, self._intake, self._hosts, self._robots, link_model or LinkModel.fitted()
        )
        self.scorer = self._steering.scorer
        self.quotas = Quotas(rows.requests_by_host(db)) if ENTRIES.get(db) == "sites" else None
        self._sent: list[tuple[float, Candidate]] = []
        for name, score in rows.host_bests(db):
            self._hosts.offer(name, score)
        for name, until in RESTING.get(db).items():
            self.rest(name, until)

    def rest(self, name: str, until: float) -> None:
        """Leave a host or a group alone until this Unix time, which another run or worker was asked for."""
        seconds = max(until - time.time(), 0)
        self._hosts.rest(
            self._hosts.server(name), self._clock(), seconds, f"asked for a pause of {duration(seconds)} more"
        )

    def pauses(self) -> dict[str, str]:
        """The hosts whose links wait for longer than a run does, each with the cause."""
        return self._hosts.pauses()

    @property
    def in_flight(self) -> int:
        """URLs that have been released and not yet settled."""
        return len(self._ledger.leased)

    def flush(self) -> None:
        """Write every change, in the caller's transaction if there is one."""
        if not self._ledger.has_changes:
            return
        with transaction(self._ledger.db):
            if self._share:
                self._share.send(list(handover.outgoing(self._ledger, self._intake)))
            changed = self._ledger.flush()
        best: dict[str, float] = {}
        for candidate in changed:
            if candidate.state == WAITING and candidate.score >= best.get(candidate.host, 0):
                best[candidate.host] = candidate.score
        for name, score in best.items():
            self._hosts.offer(name, score)

    def next(self) -> Candidate | RobotsRequest | None:
        """The next thing to request: a link, or the robots.txt that has to come before it."""
        now = self._clock()
        for _ in range(TURN):
            host = self._hosts.best_ready(now) if self.requests < self.budget else None
            if host is None or self._must_wait(host, now):
                break
            if task := self._take(host, now):
                self._hosts.begin(host, now, counts=isinstance(task, Candidate))
                return task
        return None

    def wait(self) -> float | None:
        """Seconds until time alone may give `next` something; None if only an answer can."""
        return None if self.requests >= self.budget else self._next_chance()

    def has_links(self) -> bool:
        """Whether there is anything left to request, budget or no budget."""
        if self.only_seeds:
            return any(host.has_seed for host in self._hosts.with_links())
        return self._next_chance() is not None or any(self._hosts.coming(self._clock()))

    def _next_chance(self) -> float | None:
        now = self._clock()
        times = [self._hosts.next_ready_at()]
        if host := self._hosts.best_ready(now):
            times.append(now + (WINDOW_SECONDS / 2 if self._must_wait(host, now) else 0))
        return min((max(when - now, 0) for when in times if when is not None), default=None)

    def seeds_pending(self) -> bool:
        """Whether a seed is on its way, or soon will be. Nobody waits for a host that wants to be slow."""
        now = self._clock()
        if any(candidate.is_seed for candidate in self._ledger.leased.values()):
            return True
        best = self._hosts.best_ready(now)
        return self.requests < self.budget and any(
            host.has_seed
            and max(it.ready_at for it in host.servers) < now + SEED_PATIENCE + self._hosts.delay
            for host in [*filter(None, [best]), *self._hosts.coming(now)]
            if host.delay <= max(SLOW, self._hosts.delay)
        )

    def _must_wait(self, host: Host, now: float) -> bool:
        if host.has_seed:
            return False
        self._sent = [
            it for it in self._sent if it[0] > now - WINDOW_SECONDS and it[1].key in self._ledger.leased
        ]
        if self.only_seeds or len(self._sent) >= WINDOW + self.requests // WIDENING:
            return True
        if not self._intake.min_score or (priority := host.priority) >= PATIENCE:
            return False
        return any(
            priority < PATIENCE * other.priority
            and not other.failures
            and other.delay <= self._hosts.delay
            and now - other.asked_at < SLOW + other.delay
            for other in self._hosts.coming(now)
        )

    def _take(self, host: Host, now: float) -> Candidate | RobotsRequest | None:
        """Lease the host's best link, or learn something that changes which one that is."""
        candidate, runner_up = self._two_best(host)
        if (
            candidate is None
            or candidate.score < host.best * STALE
            or (host.has_seed and not candidate.is_seed)
        ):
            self._hosts.set_best(host, candidate.score if candidate else None)
            return None
        origin = split_url(candidate.url)[0]
        rules = self._robots.rules.get(origin)
        if not self._passes(candidate, rules):
            self.flush()
            return None
        if rules is None:
            host.blocked = True
            return self._robots.request(origin)
        candidate.attempts += 1
        self.requests += 1
        if self.quotas:
            self.quotas.spend(candidate)
        self._traps.spend(candidate.family)
        self._sent.append((now, candidate))
        self._ledger.leased[candidate.key] = candidate
        self._hosts.set_best(host, runner_up.score if runner_up else None)
        return candidate

    def _two_best(self, host: Host) -> tuple[Candidate | None, Candidate | None]:
        leased = self._ledger.leased
        count = 2 + sum(candidate.host == host.name for candidate in leased.values())
        stored = rows.best_waiting(self._ledger.db, host.name, count)
        best = [candidate for candidate in self._ledger.current(stored) if candidate.key not in leased]
        if any(candidate.state != WAITING for candidate in best):
            self.flush()
            return self._two_best(host)
        return best[0] if best else None, best[1] if len(best) > 1 else None

    def _passes(self, candidate: Candidate, rules: Rules | None) -> bool:
        """The last checks before a request. A candidate that fails one is marked with the reason."""
        if self._intake.refusal(candidate):
            self._intake.admit(candidate)
        elif self.quotas and not self.quotas.allows(candidate):
            self._ledger.mark(candidate, SKIPPED, SAMPLED)
        elif not self._traps.allows(candidate.family):
            self._ledger.mark(candidate, SKIPPED, TRAP)
        elif rules and rules.unreachable:
            self._ledger.mark(candidate, DEFERRED, rules.unreachable)
        elif rules and not rules.allows(candidate.url):
            self._ledger.mark(candidate, SKIPPED, DISALLOWED)
        elif (
            not candidate.is_chosen
            and (worth := self._steering.appraise(candidate)) < STALE * candidate.score
        ):
            self._intake.rate([candidate], [worth])
        else:
            return True
        return False
