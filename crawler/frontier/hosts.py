"""When each host may be asked again, and whose turn it is."""

import heapq

from crawler.frontier.patience import Group, Host, Server
from crawler.items import Trouble, Visit
from crawler.messages import duration
from crawler.urls import registered_domain

MAX_WAIT = 300  # seconds that a run stays for one host
MAX_REST = 24 * 3600  # seconds, whatever a server asks for
GROUP_PACE = 4  # a group may be asked so many times as often as one host
OWED, WORTH_A_TURN = 0.3, 0.2  # of the busiest host's requests; and the least score that claims them
SLOW_FAILURES = 3  # as which a timeout counts

_Heap = list[tuple[float, int, Host]]


class Hosts:
    def __init__(self, delay: float, workers: int = 1) -> None:
        self.delay, self._workers = delay, workers
        self._hosts: dict[str, Host] = {}
        self._groups: dict[str, Group] = {}
        self._recent: set[Host] = set()  # busy, or resting after a request
        self._ready: _Heap = []  # best first
        self._resting: _Heap = []  # soonest first
        self._away: _Heap = []  # likewise
        self._crowded: set[Group] = set()  # those with parked hosts
        self._tickets = 0
        self._busiest = 0  # requests to one group, roughly

    def __getitem__(self, name: str) -> Host:
        if name not in self._hosts:
            self._hosts[name] = Host(name, delay=self.delay, groups=[self._group(registered_domain(name))])
        return self._hosts[name]

    def server(self, name: str) -> Server:
        """A host, or a group by its name, which starts with a star."""
        return self._group(name[1:]) if name.startswith("*") else self[name]

    def with_links(self) -> list[Host]:
        return [host for host in self._hosts.values() if host.is_available]

    def pauses(self) -> dict[str, str]:
        """Why each host that has links cannot be asked for them now."""
        waiting = (host for host in self._hosts.values() if host.has_links)
        return {host.name: it.cause for host in waiting for it in host.servers[::-1] if it.is_away}

    def offer(self, name: str, score: float) -> None:
        """Note that a link with this score waits."""
        host = self[name]
        if score > host.best or not host.has_links:
            self.set_best(host, score)

    def set_best(self, host: Host, score: float | None) -> None:
        host.best, host.has_links = score or 0.0, score is not None
        self._requeue(host)

    def best_ready(self, now: float) -> Host | None:
        for heap in (self._resting, self._away):
            while (soonest := _top(heap)) and soonest.ready_at <= now:
                heapq.heappop(heap)
                soonest.is_away = False
                heapq.heappush(self._ready, (-soonest.priority, soonest.ticket, soonest))
        self._crowded = {group for group in self._crowded if _top(group.parked)}
        for group in self._crowded:
            if group.is_open(now):
                group.is_away = False
                heapq.heappush(self._ready, heapq.heappop(group.parked))
        while (best := _top(self._ready)) and (shut := [it for it in best.groups if not it.is_open(now)]):
            heapq.heappush(shut[0].parked, heapq.heappop(self._ready))
            self._crowded.add(shut[0])
        return best

    def next_ready_at(self) -> float | None:
        times = [it.ready_at for it in self._crowded if it.has_room and not it.is_away and it.parked]
        return min([*times, host.ready_at] if (host := _top(self._resting)) else times, default=None)

    def coming(self, now: float) -> list[Host]:
        """The hosts with links that are only held back by a request of ours."""
        self._recent = {host for host in self._recent if host.active or host.ready_at > now}
        parked = filter(None, (_top(group.parked) for group in self._crowded))
        return [host for host in [*self._recent, *parked] if host.is_available]

    def begin(self, host: Host, now: float, *, counts: bool = True) -> None:
        host.asked_at = now
        for server in host.servers:
            server.active += 1
            server.requests += counts
            server.is_away = False
        for group in host.groups:
            group.ready_at = now + self.delay * group.workers / GROUP_PACE
        self._recent.add(host)
        if host.load > 1.25 * self._busiest:
            self._busiest = host.load
            for other in self.with_links():
                self._requeue(other)
        self._requeue(host)

    def end(self, host: Host, visit: Visit, now: float, delay: float) -> None:
        """The delay runs from the end of a request, so it holds however long connecting took."""
        for server in host.servers:
            server.active -= 1
        if visit.address and len(host.groups) == 1 and visit.address != host.name.strip("[]"):
            self._join(host, self._group(visit.address))
        if visit.trouble:
            self._back_off(host, visit, now)
        else:
            for server in host.servers:
                server.failures = 0
        self.rest(host, now, delay, f"asks for {duration(delay)} between requests")

    def _join(self, host: Host, address: Group) -> None:
        """An address that serves several of this worker's domains probably serves the others' too."""
        domain = host.groups[0].name
        address.domain = address.domain or domain
        if address.domain != domain:
            address.workers = self._workers
        address.active += host.active
        address.requests += host.requests
        host.groups.append(address)

    def _back_off(self, host: Host, visit: Visit, now: float) -> None:
        """One page that fails says little about its host, and only a busy host speaks for its groups."""
        failures = SLOW_FAILURES if visit.trouble is Trouble.SLOW else 1
        for server in host.servers if visit.trouble is Trouble.BUSY else [host]:
            backoff = server.backoff(now, failures, grace=visit.trouble is Trouble.PAGE)
            self.rest(server, now, backoff, f"keeps failing ({visit.reason})")
            if asked := visit.retry_after:
                self.rest(server, now, asked, f"asks for a pause of {duration(min(asked, MAX_REST))}")

    def rest(self, server: Server, now: float, seconds: float, cause: str) -> None:
        server.ready_at = max(server.ready_at, now + min(seconds, MAX_REST))
        if seconds > max(MAX_WAIT, self.delay):
            server.is_away, server.cause = True, cause
        if isinstance(server, Host):
            self._recent.add(server)
            self._requeue(server)

    def _group(self, name: str) -> Group:
        return self._groups.get(name) or self._groups.setdefault(name, Group(f"*{name}"))

    def _requeue(self, host: Host) -> None:
        self._tickets += 1
        host.ticket = self._tickets
        host.is_owed = host.is_paying and host.best >= WORTH_A_TURN and host.load < OWED * self._busiest
        if host.has_links and host.has_room:
            heapq.heappush(self._away if host.is_away else self._resting, (host.ready_at, host.ticket, host))
        for heap in (self._ready, self._away, *(group.parked for group in host.groups)):
            if len(heap) > 2 * len(self._hosts) + 100:
                heap[:] = sorted(place for place in heap if place[1] == place[2].ticket)


def _top(queue: _Heap) -> Host | None:
    while queue and queue[0][1] != queue[0][2].ticket:
        heapq.heappop(queue)
    return queue[0][2] if queue else None
