"""From the moments at which pages were opened to the time spent on each."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import NamedTuple

from ada_url import URL

from classifier.errors import InputError
from crawler.store.browsers import PageView
from crawler.urls import clean_url, typed_url


@dataclass(slots=True, eq=False)
class Seen:
    """A page in the history. A URL that was seen under two titles, as web applications are, is two pages."""

    url: str
    title: str
    views: int = 0
    seconds: float = 0
    category: str = ""  # a path, once it is filed


class Stay(NamedTuple):
    start: float  # Unix time
    seconds: float
    page: Seen


def find_stays(
    views: Iterable[PageView], idle: float, since: date = date.min, until: date = date.max
) -> list[Stay]:
    """A stay lasts until the next view, the closing of its tab or `idle` seconds, whichever is first.

    So no moment counts twice. Views of files and of the browser's own pages end a stay, and start none.
    """
    ordered = sorted(views, key=lambda view: view.time)
    titles = {
        view.url: view.title for view in ordered if _is_title(view)
    }  # Safari leaves some views untitled
    ends = [*(view.time for view in ordered[1:]), math.inf]
    address = cache(_web_address)
    page_at = cache(Seen)
    stays = []
    for view, end in zip(ordered, ends, strict=False):
        if since <= date.fromtimestamp(view.time) <= until and (url := address(view.url)):
            seconds = min(end - view.time, view.open_for or idle, idle)
            page = page_at(url, view.title if _is_title(view) else titles.get(view.url, ""))
            page.views += 1
            page.seconds += seconds
            stays.append(Stay(view.time, seconds, page))
    return stays


def pages_of(stays: Iterable[Stay]) -> list[Seen]:
    """Each page once, the one with the most time first."""
    return sorted(dict.fromkeys(stay.page for stay in stays), key=lambda page: -page.seconds)


def _is_title(view: PageView) -> bool:
    """Browsers call an untitled page by its address, with or without the scheme. That may hold a secret."""
    host = view.url.partition("://")[2].partition("/")[0].rpartition("@")[2].removeprefix("www.")
    is_address = (
        "://" in view.title or (host and f"{host}/" in view.title) or re.search(r"\?\S+=", view.title)
    )
    return bool(view.title) and not is_address


def _web_address(text: str) -> str:
    """The URL without login, fragment or tracking parameters; nothing unless it is on the web."""
    try:
        url = URL(text if "://" in text else typed_url(text))
    except (ValueError, InputError):
        return ""
    url.username = url.password = ""
    return clean_url(url.href.partition("#")[0]) if url.protocol in ("http:", "https:") else ""
