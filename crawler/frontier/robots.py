"""What each origin's robots.txt allows, by RFC 9309."""

from collections import OrderedDict
from dataclasses import dataclass

from protego import Protego

AGENT = "webgrove"
MAX_SIZE = 512 * 1024  # bytes that are read; the RFC asks for 500 KiB
MAX_REDIRECTS = 5
ATTEMPTS = 3
LIFETIME = 24 * 3600
CAPACITY = 20_000  # origins remembered; a forgotten one is asked again


@dataclass(frozen=True, slots=True)
class Rules:
    parsed: Protego | None = None  # None allows everything
    unreachable: str | None = None  # why the file could not be had, which allows nothing

    @classmethod
    def parse(cls, body: bytes) -> "Rules":
        whole_lines = body if len(body) <= MAX_SIZE else body[:MAX_SIZE].rpartition(b"\n")[0]
        return cls(Protego.parse(whole_lines.decode(errors="replace").lstrip("\ufeff\ufffd")))

    def allows(self, url: str) -> bool:
        return self.parsed is None or self.parsed.can_fetch(url, AGENT)

    @property
    def delay(self) -> float:
        return (self.parsed and self.parsed.crawl_delay(AGENT)) or 0.0


@dataclass(slots=True)
class Inquiry:
    """The search for one origin's robots.txt."""

    origin: str
    url: str
    redirects: int = 0
    attempts: int = 0


class Robots:
    def __init__(self) -> None:
        self._known: OrderedDict[str, tuple[float, Rules]] = OrderedDict()
        self._inquiries: dict[str, Inquiry] = {}

    def rules(self, origin: str, now: float) -> Rules | None:
        expires, rules = self._known.get(origin, (now, None))
        if expires <= now:
            return None
        self._known.move_to_end(origin)
        return rules

    def inquiry(self, origin: str) -> Inquiry:
        return self._inquiries.setdefault(origin, Inquiry(origin, f"{origin}/robots.txt"))

    def learn(self, origin: str, rules: Rules, now: float) -> None:
        self._inquiries.pop(origin, None)
        self._known[origin] = (now + LIFETIME, rules)
        if len(self._known) > CAPACITY:
            self._known.popitem(last=False)
