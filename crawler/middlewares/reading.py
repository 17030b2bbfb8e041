"""Reads each response once, into the `Visit` that its request carries."""

import re
import time
from collections.abc import Mapping
from dataclasses import replace
from email.utils import parsedate_to_datetime
from typing import Self

from ada_url import join_url
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response

from classifier.documents import is_readable, read_document
from classifier.errors import InputError
from classifier.extract.junk import junk_reason
from crawler.frontier.robots import AGENT
from crawler.inputs.seeds.listings import may_be_listing, read_listing
from crawler.items import NOINDEX, Trouble, Visit
from crawler.urls import clean_url

REDIRECTS = (301, 302, 303, 307, 308)

_VALUED_DIRECTIVES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")


class ReadingMiddleware:
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls()
        crawler.signals.connect(middleware.headers_received, signals.headers_received)
        return middleware

    def headers_received(self, headers: Headers, request: Request) -> None:
        """Download no more than the headers of video, archives and images."""
        if (visit := request.meta.get("visit")) and "robots" not in request.meta:
            content_type = (headers.get("Content-Type") or b"").decode("latin-1")
            if not is_readable(content_type) and not may_be_listing(visit.candidate, content_type):
                raise StopDownload(fail=False)

    def process_response(self, request: Request, response: Response) -> Response:
        if not (visit := request.meta.get("visit")):
            return response
        headers = {name.decode("latin-1").lower(): _text(values) for name, values in response.headers.items()}
        _read_headers(visit, response.status, headers)
        if "robots" in request.meta or visit.reason or visit.redirect:
            return response
        if may_be_listing(visit.candidate, headers.get("content-type", "")):
            visit.listing = read_listing(response.body, visit.url)
        if not visit.listing:
            _read_body(visit, response.body, headers)
        return response


def _text(values: list[bytes]) -> str:
    """A header's value; one that was sent several times takes several lines."""
    return b"\n".join(dict.fromkeys(values)).decode(errors="replace")


def _read_headers(visit: Visit, status: int, headers: Mapping[str, str]) -> None:
    """Take in a response's status and headers, whose names are in lower case."""
    visit.status, visit.etag, visit.last_modified = status, headers.get("etag"), headers.get("last-modified")
    if status in REDIRECTS and "location" in headers:
        try:
            visit.redirect = join_url(visit.url, headers["location"]).partition("#")[0]
        except ValueError:
            visit.reason = "redirect to an invalid URL"
    elif not 200 <= status < 300:
        visit.reason = f"HTTP {status}"
        if status in (429, 503):
            visit.trouble, visit.retry_after = Trouble.HOST, _seconds(headers.get("retry-after", ""))
        elif status == 408 or status >= 500:
            visit.trouble = Trouble.PAGE


def _read_body(visit: Visit, body: bytes, headers: Mapping[str, str]) -> None:
    try:
        document = read_document(body, clean_url(visit.url), headers.get("content-type", ""))
    except InputError as error:
        visit.reason = str(error)
        return
    if document.refresh and document.refresh != visit.url:
        visit.redirect = document.refresh
        return
    asked = _directives(headers.get("x-robots-tag", "")) | _directives(document.robots)
    visit.page, visit.canonical = document.page, document.canonical
    visit.excluded = junk_reason(document) or (NOINDEX if asked & {"noindex", "none"} else None)
    if asked & {"nofollow", "none"}:
        links = tuple(link._replace(nofollow=True) for link in visit.page.links)
        visit.page = replace(visit.page, links=links)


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
