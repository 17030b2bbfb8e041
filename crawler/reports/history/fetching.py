"""Fetching pages of a history, for those who ask: no query strings, no cookies, no links that act."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from classifier.page import Page
from crawler.engine.fetch import fetch
from crawler.frontier.scope import Scope
from crawler.items import NOINDEX
from crawler.messages import counted
from crawler.reports.history.stays import Seen
from crawler.urls import host_of, split_url

logger = logging.getLogger(__name__)

# A second request for one of these could sign the user out, use up a link from a letter or repeat an order.
_ACTION = re.compile(
    r"(?<![a-z])(?:(?:log|sign)[-_]?(?:in|out|off)|unsubscribe|confirm|verify|activate|reset|delete|cancel"
    r"|checkout|o?auth|callback|token|invite)(?![a-z])",
    re.IGNORECASE,
)


def fetch_pages(pages: Sequence[Seen], limit: int, delay: float, hosts: Sequence[str]) -> dict[Seen, Page]:
    """The text of the first pages that may be fetched, where what came back is the page that was seen."""
    # The user did not type these URLs, so a private host among them counts only if `hosts` names it.
    scope = Scope(hosts)
    by_url: dict[str, list[Seen]] = defaultdict(list)
    for page in pages:
        url = re.split("[?;]", page.url)[0]
        if not scope.refusal(url, host_of(url)) and not _ACTION.search(split_url(url)[1]):
            by_url[url].append(page)
    fetched = {}
    if urls := list(islice(by_url, limit)):
        logger.info(f"Fetching {counted(len(urls), 'page')}, without query strings or cookies.")
    for url, visit in fetch(urls, scope, delay=delay, cookies=False):
        if visit.page and visit.excluded in (None, NOINDEX):
            fetched.update(
                {seen: visit.page for seen in by_url[url] if _is_same(seen, visit.url, visit.page)}
            )
    logger.info(f"{len(fetched):,} of {counted(len(pages), 'page')} are filed by their fetched text.")
    return fetched


def _is_same(seen: Seen, final_url: str, page: Page) -> bool:
    """Without its query or a login, a URL often gives another page; the stored title is then better."""
    return final_url == seen.url or seen.title in ("", page.title)
