"""What came of one request, and how a response is read."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from ada_url import join_url

from classifier.documents import read_document
from classifier.errors import InputError
from classifier.junk import junk_reason
from classifier.page import Page
from crawler.frontier.robots import AGENT
from crawler.store.frontier import Entry
from crawler.store.pages import Filing
from crawler.urls import clean_url

NOINDEX = "noindex"
REDIRECTS = (301, 302, 303, 307, 308)

_VALUED_DIRECTIVES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")


class Trouble(Enum):
    """A failure that may pass."""

    PAGE = auto()  # the server answered, badly, for this page
    HOST = auto()  # it is overloaded or cannot be reached
    SLOW = auto()  # it used up the time limit


@dataclass(slots=True, eq=False)
class Visit:
    entry: Entry
    url: str
    status: int | None = None
    page: Page | None = None
    reason: str | None = None  # why there is no page
    trouble: Trouble | None = None
    retry_after: float | None = None
    redirect: str | None = None
    listing: list[str] = field(default_factory=list)  # the URLs of a sitemap or feed
    excluded: str | None = None  # why the page is not to be listed, whatever its topic
    template_size: int = 0  # blocks that its host was known to repeat when they were taken out
    canonical: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    filing: Filing = field(default=Filing(None, 0.0, 0.0))

    def __repr__(self) -> str:
        return f"<Visit {self.url}>"

    def read_headers(self, status: int, headers: Mapping[str, str]) -> None:
        """Take in a response's status and headers, whose names are in lower case."""
        self.status, self.etag, self.last_modified = status, headers.get("etag"), headers.get("last-modified")
        if status in REDIRECTS and "location" in headers:
            try:
                self.redirect = join_url(self.url, headers["location"]).partition("#")[0]
            except ValueError:
                self.reason = "redirect to an invalid URL"
        elif not 200 <= status < 300:
            self.reason = f"HTTP {status}"
            if status in (429, 503):
                self.trouble, self.retry_after = Trouble.HOST, _seconds(headers.get("retry-after", ""))
            elif status == 408 or status >= 500:
                self.trouble = Trouble.PAGE

    def read_body(self, body: bytes, headers: Mapping[str, str]) -> None:
        try:
            document = read_document(body, clean_url(self.url), headers.get("content-type", ""))
        except InputError as error:
            self.reason = str(error)
            return
        if document.refresh and document.refresh != self.url:
            self.redirect = document.refresh
            return
        asked = _directives(headers.get("x-robots-tag", "")) | _directives(document.robots)
        self.page, self.canonical = document.page, document.canonical
        self.excluded = junk_reason(document) or (NOINDEX if asked & {"noindex", "none"} else None)
        if asked & {"nofollow", "none"}:
            links = tuple(link._replace(nofollow=True) for link in self.page.links)
            self.page = replace(self.page, links=links)


def _directives(text: str) -> set[str]:
    """The robots directives that apply to us. `otherbot:` claims the rest of its line."""
    found: set[str] = set()
    for line in text.lower().split("\n"):
        applies = True
        for part in line.split(","):
            name, colon, rest = (piece.strip() for piece in part.partition(":"))
            if colon and name in _VALUED_DIRECTIVES:
                continue
            if colon and re.fullmatch(r"[\w*-]+", name):
                applies, part = name in (AGENT, "*", "robots"), rest
            if applies:
                found.update(re.findall("[a-z]+", part))
    return found


def _seconds(retry_after: str) -> float | None:
    try:
        if retry_after.strip().isdecimal():
            return float(retry_after[:12])
        return max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0.0)
    except (ValueError, OverflowError):
        return None
