"""When each host may be asked again, and whose turn it is."""

import heapq
import math
from dataclasses import dataclass

from crawler.items import SEED_SCORE

PARALLEL = 8  # requests at once to one host, when the delay is 0
GIVE_UP_AFTER = 6  # failures in a row; the host's links then wait for the next run
MAX_REST = 300  # seconds; a host that asks for more is also left to the next run
FAIR_SHARE = 30  # requests after which a host's links start to yield to those of fresher hosts
DOUBT = 0.05  # of even the best link, which bounds how long one host can keep the others waiting
OWED, WORTH_A_TURN = 0.3, 0.2  # of the busiest host's requests; and the least score that claims them
MIN_WEIGHT = 0.1  # however much a host has had, so that its good links still beat others' poor ones


@dataclass(slots=True, eq=False)
class Host:
    name: str
    delay: float
    best: float = 0.0  # no waiting link of this host scores higher
    has_links: bool = False
    asked_at: float = 0.0
    ready_at: float = 0.0
    active: int = 0
    requests: int = 0
    failures: int = 0  # in a row
    blocked: bool = False  # until its robots.txt arrives
    is_paying: bool = False  # its last page was on topic
    is_owed: bool = False  # a turn, because it pays and has had far less than the busiest host
    down: bool = False  # for the rest of this run
    ticket: int = 0  # of its one valid place in the queues

    @property
    def has_seed(self) -> bool:
        return self.best == SEED_SCORE

    @property
    def priority(self) -> float:
        """In odds, since as scores a sure link and a fair one differ by less than hosts' weights do."""
        if self.has_seed:
            return math.inf
        best = 1 if self.is_owed else self.best
        odds = best / (1 + DOUBT - best)
        return odds * max(math.sqrt(FAIR_SHARE / (FAIR_SHARE + self.requests)), MIN_WEIGHT)

    @property
    def has_room(self) -> bool:
        return not self.blocked and self.active < (1 if self.delay or self.failures else PARALLEL)


class Hosts:
    def __init__(self, delay: float) -> None:
        self.delay = delay
        self.recent: set[Host] = set()  # busy, or resting after a request
        self._hosts: dict[str, Host] = {}
        self._ready: list[tuple[float, int, Host]] = []  # best first
        self._resting: list[tuple[float, int, Host]] = []  # soonest first
        self._tickets = 0
        self._busiest = 0  # requests to one host, roughly

    def __getitem__(self, name: str) -> Host:
        if name not in self._hosts:
            self._hosts[name] = Host(name, self.delay)
        return self._hosts[name]

    def with_links(self) -> list[Host]:
        return [host for host in self._hosts.values() if host.has_links and not host.down]

    def offer(self, name: str, score: float) -> None:
        """Note that a link with this score waits."""
        host = self[name]
        if score > host.best or not host.has_links:
            self.set_best(host, score)

    def set_best(self, host: Host, score: float | None) -> None:
        host.best, host.has_links = score or 0.0, score is not None
        self.requeue(host)

    def best_ready(self, now: float) -> Host | None:
        while (soonest := _top(self._resting)) and soonest.ready_at <= now:
            heapq.heappop(self._resting)
            heapq.heappush(self._ready, (-soonest.priority, soonest.ticket, soonest))
        return _top(self._ready)

    def next_ready_at(self) -> float | None:
        return host.ready_at if (host := _top(self._resting)) else None

    def coming(self, now: float) -> list[Host]:
        """The hosts with links that are only held back by a request of ours."""
        self.recent = {host for host in self.recent if host.active or host.ready_at > now}
        return [host for host in self.recent if host.has_links and not host.down]

    def begin(self, host: Host, now: float) -> None:
        host.asked_at = now
        host.active += 1
        host.requests += 1
        self.recent.add(host)
        if host.requests > 1.25 * self._busiest:
            self._busiest = host.requests
            for other in self.with_links():
                self.requeue(other)
        self.requeue(host)

    def end(self, host: Host, now: float, *, trouble: int = 0, rest: float | None = None) -> None:
        """The delay runs from the end of a request, so it holds however long connecting took."""
        host.active -= 1
        if not trouble:
            host.failures = 0
        elif now >= host.ready_at:  # requests that were sent together fail together, and count once
            host.failures += trouble
        backoff = 2.0 ** (host.failures - 1) if trouble else 0.0
        self.rest(host, now, max(host.delay, backoff if rest is None else rest))

    def rest(self, host: Host, now: float, seconds: float) -> None:
        host.ready_at = max(host.ready_at, now + seconds)
        host.down |= host.failures >= GIVE_UP_AFTER or seconds > max(MAX_REST, self.delay)
        self.recent.add(host)
        self.requeue(host)

    def requeue(self, host: Host) -> None:
        self._tickets += 1
        host.ticket = self._tickets
        host.is_owed = host.is_paying and host.best >= WORTH_A_TURN and host.requests < OWED * self._busiest
        if host.has_links and host.has_room and not host.down:
            heapq.heappush(self._resting, (host.ready_at, host.ticket, host))
        if len(self._ready) > 2 * len(self._hosts) + 100:
            self._ready = sorted(place for place in self._ready if place[1] == place[2].ticket)


def _top(queue: list[tuple[float, int, Host]]) -> Host | None:
    while queue and queue[0][1] != queue[0][2].ticket:
        heapq.heappop(queue)
    return queue[0][2] if queue else None
