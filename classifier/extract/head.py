"""What a page's markup says about the page. Sloppy pages have it in their body, so all of it is searched."""

from collections import defaultdict
from html import escape
from typing import NamedTuple

from lxml import etree
from parsel import Selector
from w3lib.html import get_meta_refresh

PROMPT = 10  # seconds; a page that refreshes later is there to be read

# A drawing's title is not the page's, and a refresh for browsers without scripts is no redirect.
_LIVE = "not(ancestor::svg or ancestor::noscript or ancestor::template)"
_LOWER = "translate({}, 'ACDILNOPRSW', 'acdilnoprsw')"
_TITLE = f"string(descendant::title[{_LIVE}])"
_CANONICAL = f"string(descendant::link[{_LOWER.format('@rel')} = 'canonical']/@href)"
_PASSWORD = f"boolean(descendant::input[{_LOWER.format('@type')} = 'password'])"
_META = f"descendant::meta[@content][{_LIVE} or @name]"


class Head(NamedTuple):
    title: str
    description: str
    keywords: str
    robots: str  # the directives, one tag a line
    refresh: str
    base: str
    canonical: str
    has_password_field: bool


def read_head(root: etree._Element, agent: str) -> Head:
    page, meta = Selector(root=root, type="html"), defaultdict(list)
    for tag in page.xpath(_META):
        get = tag.root.get
        meta[(get("name") or get("property") or get("http-equiv", "")).strip().lower()].append(get("content"))
    first = defaultdict(str, {name: contents[0].strip() for name, contents in meta.items()})
    return Head(
        title=page.xpath(_TITLE).get(""),
        description=first["description"] or first["og:description"],
        keywords=first["keywords"],
        robots="\n".join([*meta["robots"], *meta["x-robots-tag"], *meta[agent]]).lower(),
        refresh=first["refresh"],
        base=page.xpath("string(descendant::base/@href)").get(""),
        canonical=page.xpath(_CANONICAL).get(""),
        has_password_field=page.xpath(_PASSWORD).get() == "1",
    )


def prompt_refresh(head: Head, base: str) -> str | None:
    """Where a browser would go at once."""
    if not head.refresh or "://" not in base:
        return None
    delay, url = get_meta_refresh(f'<meta http-equiv="refresh" content="{escape(head.refresh)}">', base)
    return url.partition("#")[0] if url and delay is not None and delay < PROMPT else None
