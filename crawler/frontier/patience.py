"""How long a server is left in peace, and what it has had of the crawl."""

import math
from dataclasses import dataclass, field

from crawler.items import SEED_SCORE

PARALLEL = 8  # requests at once to a group of hosts, and to one host when the delay is 0
LONGEST_BACKOFF = 32  # seconds; together with the shorter ones before it, that outlasts a minute's outage
LONG_REST = 600  # seconds, for a server that still fails then
FAIR_SHARE = 30  # requests after which a host's links start to yield to those of fresher hosts
DOUBT = 0.05  # of even the best link, which bounds how long one host can keep the others waiting
MIN_WEIGHT = 0.1  # however much a host has had, so that its good links still beat others' poor ones


@dataclass(slots=True, eq=False)
class Server:
    name: str
    ready_at: float = 0.0
    active: int = 0
    requests: int = 0
    failures: int = 0  # in a row
    backed_off_until: float = 0.0
    is_away: bool = False  # for so long that no run stays for its sake alone
    cause: str = ""  # of that

    def backoff(self, now: float, failures: int, grace: int = 0) -> float:
        """Count a failure as so many, and return the seconds to rest. The first `grace` cost none."""
        if now < self.backed_off_until:  # requests that were sent together fail together, and count once
            return 0
        self.failures += failures
        seconds = 2.0 ** min(self.failures - grace - 1, 10) if self.failures > grace else 0
        self.backed_off_until = now + seconds
        return seconds if seconds <= LONGEST_BACKOFF else LONG_REST


@dataclass(slots=True, eq=False)
class Group(Server):
    """The hosts of one registered domain, or at one address."""

    parked: list[tuple[float, int, "Host"]] = field(default_factory=list)  # that wait for it, best first
    domain: str = ""  # the first that was met at an address
    workers: int = 1  # among which its pace is divided

    @property
    def has_room(self) -> bool:
        return self.active < max(PARALLEL // self.workers, 1)

    def is_open(self, now: float) -> bool:
        return self.has_room and self.ready_at <= now


@dataclass(slots=True, eq=False)
class Host(Server):
    delay: float = 0.0
    groups: list[Group] = field(default_factory=list)  # its domain's, and its address's once that is known
    best: float = 0.0  # no waiting link of this host scores higher
    has_links: bool = False
    asked_at: float = 0.0
    blocked: bool = False  # until its robots.txt arrives
    is_paying: bool = False  # its last page was on topic
    is_owed: bool = False  # a turn, because it pays and has had far less than the busiest host
    ticket: int = 0  # of its one valid place in the queues

    @property
    def servers(self) -> list[Server]:
        return [self, *self.groups]

    @property
    def has_seed(self) -> bool:
        return self.best == SEED_SCORE

    @property
    def load(self) -> int:
        """A thousand subdomains get no larger a share than one host."""
        return max(group.requests for group in self.groups)

    @property
    def is_available(self) -> bool:
        return self.has_links and not any(server.is_away for server in self.servers)

    @property
    def priority(self) -> float:
        """In odds, since as scores a sure link and a fair one differ by less than hosts' weights do."""
        if self.has_seed:
            return math.inf
        best = 1 if self.is_owed else self.best
        odds = best / (1 + DOUBT - best)
        return odds * max(math.sqrt(FAIR_SHARE / (FAIR_SHARE + self.load)), MIN_WEIGHT)

    @property
    def has_room(self) -> bool:
        return not self.blocked and self.active < (1 if self.delay or self.failures else PARALLEL)
