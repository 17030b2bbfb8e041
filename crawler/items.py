"""The plain records of a crawl: a URL in the frontier, what came of requesting it, and Scrapy's item."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from classifier.page import Byline, Link, Page, Wording

if TYPE_CHECKING:
    from classifier.methods.base import Features

# The states of a URL.
WAITING, DEFERRED, PRUNED = "waiting", "deferred", "pruned"
SKIPPED, FAILED, DONE = "skipped", "failed", "done"

# Why a URL is not fetched, for reasons that a later run or a merge may lift.
OUTSIDE, PRIVATE, DISALLOWED = "outside hosts", "private address", "disallowed by robots.txt"
TRAP, WEAK, ELSEWHERE, FENCED = "trap", "below min_score", "another worker's", "left out by a pattern"
SAMPLED = "its site has been sampled"

# Why a page is not listed, beside being junk.
NOINDEX, DUPLICATE, DEAD, FOREIGN = "noindex", "duplicate", "dead link", "another language"
HELD, PART = "awaiting review", "part of a site"

# What stands for the anchor of a sitemap or feed that a site names, and of the links in one that is a seed.
SITEMAP, LISTED = "(the site's sitemap or feed)", "(in a sitemap or feed)"
READ_AS_LIST = "sitemap or feed"  # why a URL is done, and yet no page

SEED_SCORE = 2.0  # links score from 0 to 1
SAMPLE_SCORE = 1.5  # of the pages by which a site is to be judged
UNJUDGED = 0.05  # the score of a link that no model has seen


@dataclass(slots=True, eq=False)
class Candidate:
    """One URL in the frontier. The schema explains the columns."""

    id: int
    key: int
    url: str
    host: str
    state: str = WAITING
    reason: str | None = None
    score: float = 0.0
    parent_id: int | None = None
    anchor: str = ""
    depth: int = 0
    redirects: int = 0
    target_id: int | None = None
    attempts: int = 0
    family: str | None = None
    evidence: bytes | None = None

    @property
    def is_seed(self) -> bool:
        """Whether it goes before all links, as the redirects and sitemaps of a seed do too."""
        return self.score == SEED_SCORE

    @property
    def is_chosen(self) -> bool:
        """Whether it is to be fetched whatever links to it: as a seed, or for the sample of a site."""
        return self.score >= SAMPLE_SCORE

    @property
    def is_sitemap(self) -> bool:
        """Whether its site names it as a sitemap or a feed."""
        return self.anchor == SITEMAP


class Trouble(Enum):
    """A failure that may pass."""

    PAGE = auto()  # the server answered, badly, for this page
    HOST = auto()  # it cannot be reached, or turns crawlers away for now
    BUSY = auto()  # it says that it is overloaded, which holds for its other names too
    SLOW = auto()  # it used up the time limit


class Filing(NamedTuple):
    """Where a page belongs."""

    category: int | None  # None if it is off topic
    confidence: float
    relevance: float

    @classmethod
    def off_topic(cls, relevance: float) -> Filing:
        return cls(None, 1 - relevance, relevance)


@dataclass(slots=True, eq=False, repr=False)
class Visit:
    """One request with its outcome. The middlewares fill it in, as `request.meta["visit"]`."""

    candidate: Candidate
    url: str
    status: int | None = None
    address: str | None = None  # the server's
    page: Page | None = None
    reason: str | None = None  # why there is no page
    trouble: Trouble | None = None
    retry_after: float | None = None
    redirect: str | None = None
    listing: list[Link] = field(default_factory=list)  # what a sitemap, feed or front page stands for
    is_index: bool = False  # they are sitemaps
    excluded: str | None = None  # why the page is not to be listed, whatever its topic
    is_hub: bool = False  # it is there to lead to other pages
    template_size: int = 0  # blocks that its host was known to repeat when they were taken out
    canonical: str | None = None
    feed: str | None = None
    byline: Byline = field(default_factory=Byline)
    html: str = ""
    is_rendered: bool = False  # its text came from its scripts
    is_shell: bool = False  # it would have, but there was no browser
    etag: str | None = None
    last_modified: str | None = None
    relevance: float | None = None  # None until there is a model
    admitting: set[int] = field(default_factory=set)  # the categories for which it is on topic
    filing: Filing = field(default=Filing(None, 0.0, 0.0))
    is_pinned: bool = False  # a user's pipeline filed it, so no model moves it
    wording: Wording | None = None  # for the directory
    is_reworded: bool = False  # a user's pipeline changed that, so it stays


class PageItem(dict[str, Any]):
    """The item of every request: `url`, `title`, `description`, `category` and `confidence`."""

    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.features: Features | None = None
        self.is_stored = False
        self._ours: dict[str, Any] = {}
        self.fill(url=visit.url, title="", description="", category=None, confidence=0.0)

    @property
    def page(self) -> Page | None:
        """None for a redirect or a failure."""
        return self.visit.page

    def fill(self, **fields: Any) -> None:
        """Set fields for one of webgrove's own components."""
        self.update(fields)
        self._ours.update(fields)

    def changes(self) -> dict[str, Any]:
        """The fields that other components have added or changed."""
        return {name: value for name, value in self.items() if value != self._ours.get(name, ...)}
