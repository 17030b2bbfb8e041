"""Reads each response once, into the `Visit` that its request carries."""

import re
import string
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Self
from urllib.parse import quote

from ada_url import join_url
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response

from classifier.documents import is_readable, read_document
from classifier.errors import InputError
from classifier.extract import Document
from classifier.extract.head import prompt_refresh
from classifier.extract.junk import CHALLENGE, junk_reason
from classifier.page import Link, Place
from crawler.frontier.retry_after import retry_seconds
from crawler.frontier.robots import AGENT
from crawler.inputs.seeds.listings import is_index, may_be_listing, read_listing
from crawler.items import NOINDEX, Trouble, Visit
from crawler.urls import clean_url

REDIRECTS = (301, 302, 303, 307, 308)

_LINK = re.compile(r'<([^<>]*)>[^<]*?;\s*rel\s*=\s*"?([^";,]*)', re.IGNORECASE)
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
        headers = headers_of(response)
        if response.ip_address and not request.meta.get("proxy"):
            visit.address = str(response.ip_address)
        _read_headers(visit, response.status, headers)
        if "robots" in request.meta or visit.reason or visit.redirect:
            return response
        if may_be_listing(visit.candidate, headers.get("content-type", "")):
            visit.listing = read_listing(response.body, visit.url)
        if visit.listing:
            visit.is_index = is_index(response.body)
        else:
            _read_body(visit, response.body, headers)
        return response


def headers_of(response: Response) -> dict[str, str]:
    """With their names in lower case."""
    headers = {name.decode("latin-1").lower(): _text(values) for name, values in response.headers.items()}
    if "location" in headers:  # a browser takes the first, and keeps bytes that are no UTF-8 as they are
        headers["location"] = quote(response.headers.getlist("Location")[0], safe=string.punctuation)
    return headers


def _text(values: list[bytes]) -> str:
    """A header's value; one that was sent several times takes several lines."""
    return b"\n".join(dict.fromkeys(values)).decode(errors="replace")


def _read_headers(visit: Visit, status: int, headers: Mapping[str, str]) -> None:
    """Take in a response's status and headers, whose names are in lower case."""
    visit.status, visit.etag, visit.last_modified = status, headers.get("etag"), headers.get("last-modified")
    if headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in headers:
        visit.reason, visit.trouble = CHALLENGE, Trouble.HOST
    elif status in REDIRECTS and "location" in headers:
        try:
            visit.redirect = join_url(visit.url, headers["location"]).partition("#")[0]
            visit.redirect += "".join(visit.url.partition("#")[1:])  # a route goes along
        except ValueError:
            visit.reason = "redirect to an invalid URL"
    elif not 200 <= status < 300:
        visit.reason = f"HTTP {status}"
        if status in (429, 503):
            visit.trouble, visit.retry_after = Trouble.BUSY, retry_seconds(headers.get("retry-after", ""))
        elif status == 407:
            visit.reason, visit.trouble = "HTTP 407: the proxy wants a login", Trouble.HOST
        elif status == 408 or status >= 500:
            visit.trouble = Trouble.PAGE


def _read_body(visit: Visit, body: bytes, headers: Mapping[str, str]) -> None:
    try:
        document = read_document(body, clean_url(visit.url), headers.get("content-type", ""))
    except InputError as error:
        visit.reason = str(error)
        return
    refresh = prompt_refresh(headers.get("refresh", ""), visit.url) or document.refresh
    if refresh not in (None, visit.url):
        visit.redirect = refresh
    else:
        take_document(visit, document, headers)


def take_document(visit: Visit, document: Document, headers: Mapping[str, str]) -> None:
    if (junk := junk_reason(document)) == CHALLENGE:
        visit.page, visit.reason, visit.trouble = None, junk, Trouble.HOST
        return
    asked = _directives(headers.get("x-robots-tag", "")) | _directives(document.robots)
    linked = _link_header(headers.get("link", ""), visit.url)
    visit.page, visit.canonical = document.page, document.canonical or linked.get("canonical")
    visit.feed, visit.byline, visit.html = document.feed, document.byline, document.html
    visit.excluded = junk or (NOINDEX if asked & {"noindex", "none"} else None)
    if "next" in linked:
        visit.page = replace(
            visit.page,
            links=(*visit.page.links, Link(linked["next"], "next", place=Place.LIST, is_next=True)),
        )
    if asked & {"nofollow", "none"}:
        links = tuple(link._replace(nofollow=True) for link in visit.page.links)
        visit.page = replace(visit.page, links=links)


def _link_header(text: str, base: str) -> dict[str, str]:
    """The first URL of each relation."""
    found: dict[str, str] = {}
    for target, relations in _LINK.findall(text):
        with suppress(ValueError):
            found = dict.fromkeys(relations.lower().split(), join_url(base, target).partition("#")[0]) | found
    return found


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
