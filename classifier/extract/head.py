"""What a page's markup says about the page. Sloppy pages have it in their body, so all of it is searched."""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from html import escape
from typing import NamedTuple

from ada_url import join_url
from lxml import etree
from parsel import Selector
from w3lib.html import get_meta_refresh

from classifier.extract.markup import text_of

PROMPT = 10  # seconds; a page that refreshes later is there to be read

_FEEDS = ("application/rss+xml", "application/atom+xml")
_GOES = re.compile(
    r"""(?:(?:window|document|top|self)\.)?location(?:\.(?:replace|assign)\s*\(|(?:\.href)?\s*=)\s*"""
    r"""(["'])([^"']+)\1(?:\s*\+\s*(?:\w+\.)?location\.(?:search|hash))*\s*\)?\s*;?"""
)


class Head(NamedTuple):
    title: str
    description: str
    keywords: str
    robots: str  # the directives, one tag a line
    refresh: str
    base: str
    canonical: str
    next: str
    feed: str  # the first, which is usually the whole site's
    has_password_field: bool
    meta: Mapping[str, str]  # the first of each name, in lower case


def read_head(root: etree._Element, agent: str) -> Head:
    meta = defaultdict(list)
    for tag in root.iter("meta"):
        get = tag.get
        if (content := get("content")) is not None and (get("name") or _is_live(tag)):
            meta[(get("name") or get("property") or get("http-equiv", "")).strip().lower()].append(content)
    first = defaultdict(str, {name: contents[0].strip() for name, contents in meta.items()})
    linked = _linked(root)
    return Head(
        title=next(map(text_of, filter(_is_live, root.iter("title"))), ""),
        description=first["description"] or first["og:description"],
        keywords=first["keywords"],
        robots="\n".join([*meta["robots"], *meta["x-robots-tag"], *meta[agent]]).lower(),
        refresh=first["refresh"],
        base=next((it.get("href", "") for it in root.iter("base") if "href" in it.attrib), ""),
        canonical=linked.get("canonical", ""),
        next=linked.get("next", ""),
        feed=linked.get("feed", ""),
        has_password_field=any(it.get("type", "").lower() == "password" for it in root.iter("input")),
        meta=first,
    )


def _is_live(tag: etree._Element) -> bool:
    """A drawing's title is not the page's, and a refresh for browsers without scripts is no redirect."""
    return next(tag.iterancestors("svg", "noscript", "template"), None) is None


def _linked(root: etree._Element) -> dict[str, str]:
    """The first address of each relation."""
    found: dict[str, str] = {}
    for tag in root.iter("link"):
        for relation in tag.get("rel", "").lower().split():
            is_feed = relation == "alternate" and tag.get("type", "").strip().lower() in _FEEDS
            found.setdefault("feed" if is_feed else relation, tag.get("href", "").strip())
    return found


def prompt_refresh(content: str, base: str) -> str | None:
    """Where a browser would go at once, given a refresh from a meta tag or a header."""
    if not content or "://" not in base:
        return None
    with suppress(ValueError):
        delay, url = get_meta_refresh(f'<meta http-equiv="refresh" content="{escape(content)}">', base)
        if url and delay is not None and delay < PROMPT:
            return join_url(base, url).partition("#")[0]
    return None


def scripted_refresh(root: etree._Element) -> str:
    """The refresh that a stub's script amounts to, if all that it does is go elsewhere."""
    scripts = Selector(root=root, type="html").xpath("descendant::script/text()").getall()
    found = next(filter(None, (_GOES.fullmatch(script.strip()) for script in scripts)), None)
    return "0;url=" + found[2].replace("\\/", "/") if found else ""
