"""Who wrote a page, when, and for which site."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime, timedelta
from html import unescape
from itertools import islice

from lxml.etree import _Element as Element

from classifier.extract.embedded import Thing, linked_data, name_in
from classifier.extract.markup import text_of
from classifier.extract.menus import MENU
from classifier.page import Byline, Page, Section

EARLIEST = date(1991, 1, 1)  # the web's first year; earlier dates are placeholders, or what a page is about
BYLINE = 120  # characters; a date in a longer block belongs to what the page tells
NEAR = 12  # blocks on either side of the headline that may be its byline
MAX_NAME = 200

_DATE_TAGS = (
    *("article:published_time", "og:article:published_time", "og:published_time", "datepublished"),
    *("citation_publication_date", "citation_date", "dcterms.issued", "dc.date.issued", "dcterms.created"),
    *(
        "dc.date",
        "dcterms.date",
        "pubdate",
        "publishdate",
        "publish_date",
        "publish-date",
        "published-date",
        "date",
    ),
)
_AUTHOR_TAGS = "author", "citation_author", "dc.creator", "dcterms.creator", "article:author"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_WRITTEN = re.compile(rf"\b(?:{_MONTH} {_DAY}|{_DAY}[ -](?:of )?{_MONTH}),?[ -]\d{{4}}(?!\d)", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})(?:[-/.]|\s?[年년]\s?)(\d\d?)(?:[-/.]|\s?[月월]\s?)(\d\d?)(?!\d)")
_DOTTED = re.compile(r"(?<![\d.])(\d\d?)\.(\d\d?)\.(\d{4})(?!\d)")
_SLASHED = re.compile(r"(?<![\d/-])(\d\d?)[/-](\d\d?)[/-](\d{4})(?!\d)")
_BY = re.compile(r"(?:(?:[Ww]ritten|[Pp]osted|[Ww]ords) by|[Bb]y|Author):? ((?:[^\Wa-z\d][\w.'’-]* ?){2,4})")


def read_byline(root: Element, meta: Mapping[str, str], page: Page) -> Byline:
    things, lines = linked_data(root), _around_headline(page)
    sites = [it for it in things if it.get("@type") == "WebSite"]
    site_name = meta.get("og:site_name") or name_in(sites[:1], things)
    author = next(filter(None, _authors(root, meta, things, lines)), "")
    published = next(filter(None, map(_date_in, _dates(root, meta, things, page.url, lines))), "")
    return Byline(_name(site_name), _name(meta.get("og:title", "")), _name(author), published)


def _name(text: str) -> str:
    return " ".join(unescape(text).encode(errors="replace").decode().replace("\0", "").split())[:MAX_NAME]


def _around_headline(page: Page) -> list[str]:
    """The short blocks after it, and then those before it."""
    lines = page.sections[Section.BODY].split("\n", 100)[:100]
    h1 = page.sections[Section.H1].rpartition("\n")[2]
    at = lines.index(h1) if h1 in lines else 0
    return [it for it in [*lines[at + 1 : at + NEAR], *lines[:at][:-NEAR:-1]] if len(it) <= BYLINE]


def _authors(root: Element, meta: Mapping[str, str], things: list[Thing], lines: list[str]) -> Iterator[str]:
    yield from (name_in(it.get("author"), things) for it in things)
    yield from (name_in(meta.get(name), []) for name in _AUTHOR_TAGS)
    yield from (text_of(it).strip() for it in root.iter("a") if it.get("rel") == "author")
    yield from (found[1] for line in lines if (found := _BY.match(line)))


def _dates(
    root: Element, meta: Mapping[str, str], things: list[Thing], url: str, lines: list[str]
) -> Iterator[str]:
    """Texts that may hold the date, the most trustworthy first."""
    yield from (str(it.get("datePublished", "")) for it in things)
    yield from (meta.get(name, "") for name in _DATE_TAGS)
    yield from (str(it.get("dateCreated", "")) for it in things)
    yield url.partition("?")[0]
    for it in (it for it in root.iter("meta", "time", "span") if it.get("itemprop") == "datePublished"):
        yield it.get("content") or it.get("datetime") or it.text or ""
    for it in islice((it for it in root.iter("time") if not _is_in_menu(it)), 2):
        yield from (it.get("datetime", ""), it.text or "")
    yield from lines


def _is_in_menu(element: Element) -> bool:
    return next(element.iterancestors(MENU), None) is not None


def _date_in(text: str) -> str | None:
    with suppress(ValueError, OverflowError):
        if (found := _parsed(text[:300])) and EARLIEST <= found <= date.today() + timedelta(days=1):
            return found.isoformat()
    return None


def _parsed(text: str) -> date | None:
    """Nothing for 03/04/2024, which may be in either month."""
    if found := _YEAR_FIRST.search(text):
        return date(*map(int, found.groups()))
    if found := _WRITTEN.search(text):
        from dateutil.parser import parse

        written: datetime = parse(found[0])
        return written.date()
    if found := _DOTTED.search(text):
        return date(*map(int, found.groups()[::-1]))
    if found := _SLASHED.search(text):
        month, day = sorted(map(int, found.groups()[:2]))
        return date(int(found[3]), month, day) if day > 12 or day == month else None
    return None
