"""What a site is, and one page that stands for it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from classifier.page import Page, Section

if TYPE_CHECKING:
    from tldextract import TLDExtract

OPENING = 600  # characters of each page

# They give each author a subdomain, and are not all on the public suffix list.
_PLATFORMS = (
    "livejournal.com",
    "medium.com",
    "substack.com",
    "tumblr.com",
    "typepad.com",
    "weebly.com",
    "wordpress.com",
)
_ABOUT = re.compile(r"/about(?:[-_]?(?:me|us))?(?:\.\w+|/)?$", re.IGNORECASE)


@cache
def suffixes() -> "TLDExtract":
    """The public suffix list that tldextract brings. Left to itself, it would download one."""
    from tldextract import TLDExtract

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)


@lru_cache(maxsize=50_000)
def site_of(host: str) -> str:
    """The registered domain, or an author's part of it; the host itself if its suffix is unknown."""
    parts = suffixes()(host)
    domain, author = parts.top_domain_under_public_suffix, parts.subdomain.rpartition(".")[2]
    return f"{author}.{domain}" if domain in _PLATFORMS and author not in ("", "www") else domain or host


def is_about_page(url: str) -> bool:
    """Whether an address is that of a site's account of itself."""
    return _ABOUT.search(url) is not None


def whole_site(front: Page, parts: Sequence[Page]) -> Page:
    """The front page's own account of the site, with the titles and openings of some other pages."""
    sections = {it: front.sections[it] for it in (Section.TITLE, Section.DESCRIPTION, Section.KEYWORDS)}
    sections[Section.HEADINGS] = "\n".join(part.title for part in parts)
    sections[Section.BODY] = "\n".join(part.sections[Section.BODY][:OPENING] for part in parts)
    return replace(Page.build(front.url, sections), parts=tuple(parts))
