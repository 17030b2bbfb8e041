"""Sitemaps and feeds: documents that stand for the URLs in them."""

import io
import re
from html import unescape

from lxml import etree
from w3lib.html import remove_tags

from classifier.documents import media_type
from classifier.extract import MAX_ANCHOR, resolve
from classifier.extract.hubs import TEASER
from classifier.page import Link, Place
from crawler.inputs.compressed import decompressed
from crawler.items import LISTED, SITEMAP, Candidate
from crawler.urls import is_web

MAX_URLS = 50_000  # the sitemap protocol's limits
MAX_LISTING_SIZE = 52_428_800

_ROOT = re.compile(rb"<(?:\w+:)?(urlset|sitemapindex|rss|feed|RDF|html)[\s>]")


def may_be_listing(candidate: Candidate, content_type: str) -> bool:
    """A feed that a page merely links to is not read as a list: it may be that of its comments."""
    is_media = media_type(content_type).startswith(("image/", "audio/", "video/", "font/"))
    is_archive = media_type(content_type).endswith(("/zip", "tar", "compressed"))
    return (candidate.is_seed or candidate.anchor in (LISTED, SITEMAP)) and not is_media and not is_archive


def is_index(body: bytes) -> bool:
    """Whether a listing's URLs are those of other sitemaps."""
    with decompressed(body) as file:
        return b"sitemapindex" in file.read(2000)


def read_listing(body: bytes, url: str) -> list[Link]:
    """The links of a sitemap, sitemap index or feed, newest first; none if this is something else."""
    try:
        with decompressed(body) as file:
            found = _entries(file.read(MAX_LISTING_SIZE).removeprefix(b"\xef\xbb\xbf").lstrip())
    except Exception:  # damaged: it is then refused as a page would be
        return []
    return [
        Link(to, _plain(title)[:MAX_ANCHOR], _plain(summary)[:TEASER], Place.LIST)
        for location, title, summary in found[:MAX_URLS]
        if (to := resolve(url, location))
    ]


def _entries(body: bytes) -> list[tuple[str, str, str]]:
    """Each has a location, and perhaps a title and a summary."""
    if body.startswith(b"http"):
        lines = body.decode(errors="replace").split()
        return [(line, "", "") for line in lines] if all(map(is_web, lines)) else []
    root = _ROOT.search(body[:2000]) if body.startswith(b"<") else None
    if root is None or root[1] == b"html":
        return []
    if root[1] in (b"urlset", b"sitemapindex"):
        tree = etree.fromstring(body, etree.XMLParser(recover=True, resolve_entities=False))
        items = sorted(
            tree.iterfind("*"), key=lambda it: (it.findtext("{*}lastmod") or "").strip(), reverse=True
        )
        given = (item.findtext("{*}loc") or item.text or "" for item in items)  # some omit <loc>
        return [(location, "", "") for location in map(str.strip, given) if location]
    import feedparser

    entries = feedparser.parse(io.BytesIO(body), sanitize_html=False, resolve_relative_uris=False).entries
    return [(it.link, it.get("title", ""), it.get("summary", "")) for it in entries if it.get("link")]


def _plain(markup: str) -> str:
    return markup and " ".join(unescape(remove_tags(markup[: 10 * TEASER])).split())
