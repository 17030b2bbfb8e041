"""What each origin's robots.txt allows, by RFC 9309."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from cachetools import TTLCache
from protego import Protego

from classifier.extract import resolve
from crawler.frontier.scope import Scope
from crawler.items import Trouble, Visit
from crawler.urls import host_of

AGENT = "webgrove"
MAX_SIZE = 512 * 1024  # bytes that are read; the RFC asks for 500 KiB
MAX_REDIRECTS = 5
ATTEMPTS = 3
LIFETIME = 24 * 3600
CAPACITY = 20_000  # origins remembered; a forgotten one is asked again

_AGENT_LINE = re.compile(
    r"(?im)(?:^|(?<=\r))[ \t]*user[- ]?agent[ \t]*:?[ \t]*(\*(?!\S)|\*(?=#)|[a-z_-]*)[^\r\n]*"
)


def _whole_token(line: re.Match[str]) -> str:
    """The RFC compares whole product tokens, without versions. Protego looks for parts of ours."""
    return f"User-agent: {token if (token := line[1].lower()) in (AGENT, '*') else 'another'}"


@dataclass(frozen=True, slots=True)
class Rules:
    parsed: Protego | None = None  # None allows everything
    unreachable: str | None = None  # why the file could not be had, which allows nothing

    @classmethod
    def parse(cls, body: bytes) -> "Rules":
        whole_lines = body if len(body) <= MAX_SIZE else body[:MAX_SIZE].rpartition(b"\n")[0]
        text = whole_lines.decode(errors="replace").lstrip("\ufeff\ufffd")
        return cls(Protego.parse(_AGENT_LINE.sub(_whole_token, text)))

    def allows(self, url: str) -> bool:
        return self.parsed is None or self.parsed.can_fetch(url, AGENT)

    def sitemaps(self, origin: str) -> list[str]:
        named = self.parsed.sitemaps if self.parsed else ()
        return [url for it in named if (url := resolve(f"{origin}/", it))]

    @property
    def delay(self) -> float:
        return (self.parsed and self.parsed.crawl_delay(AGENT)) or 0.0


@dataclass(slots=True)
class RobotsRequest:
    """The search for one origin's robots.txt."""

    origin: str
    url: str
    redirects: int = 0
    attempts: int = 0


class Robots:
    def __init__(self, scope: Scope, clock: Callable[[], float]) -> None:
        self.rules: TTLCache[str, Rules] = TTLCache(CAPACITY, LIFETIME, clock)  # by origin
        self._scope = scope
        self._requests: dict[str, RobotsRequest] = {}

    def request(self, origin: str) -> RobotsRequest:
        return self._requests.setdefault(origin, RobotsRequest(origin, f"{origin}/robots.txt"))

    def answered(self, request: RobotsRequest, visit: Visit, body: bytes) -> Rules | None:
        """The rules that an answer amounts to; None if the search has to go on."""
        if rules := self._read(request, visit, body):
            self._requests.pop(request.origin, None)
            self.rules[request.origin] = rules
        return rules

    def _read(self, request: RobotsRequest, visit: Visit, body: bytes) -> Rules | None:
        if visit.redirect and request.redirects < MAX_REDIRECTS:
            if refusal := self._scope.refusal(visit.redirect, host_of(visit.redirect)):
                return Rules(unreachable=f"robots.txt redirects elsewhere ({refusal})")
            request.url, request.redirects = visit.redirect, request.redirects + 1
            return None
        if visit.status and not visit.trouble:
            return Rules() if visit.reason or visit.redirect else Rules.parse(body)
        request.attempts += 1
        if visit.trouble not in (None, Trouble.SLOW) and request.attempts < ATTEMPTS:
            return None
        return Rules(unreachable=f"robots.txt: {visit.reason}" if visit.status else visit.reason)
