"""Sitemaps and feeds: documents that stand for the URLs in them."""

import io
import re

from ada_url import join_url
from lxml import etree

from classifier.documents import media_type
from crawler.inputs.compressed import decompressed
from crawler.items import Candidate
from crawler.urls import is_web

MAX_URLS = 50_000  # the sitemap protocol's limits
MAX_LISTING_SIZE = 52_428_800
LISTED = "(in a sitemap or feed)"  # the anchor of the links that they give

_ROOT = re.compile(rb"<(?:\w+:)?(urlset|sitemapindex|rss|feed|RDF|html)[\s>]")


def may_be_listing(candidate: Candidate, content_type: str) -> bool:
    """Only seeds, and what their sitemaps name, are read as lists; feeds met on the way are not."""
    is_media = media_type(content_type).startswith(("image/", "audio/", "video/", "font/"))
    is_archive = media_type(content_type).endswith(("/zip", "tar", "compressed"))
    return (candidate.is_seed or candidate.anchor == LISTED) and not is_media and not is_archive


def is_index(body: bytes) -> bool:
    """Whether a listing's URLs are those of other sitemaps."""
    with decompressed(body) as file:
        return b"sitemapindex" in file.read(2000)


def read_listing(body: bytes, url: str) -> list[str]:
    """The URLs of a sitemap, sitemap index or feed; none if this is something else."""
    try:
        with decompressed(body) as file:
            found = _locations(file.read(MAX_LISTING_SIZE).removeprefix(b"\xef\xbb\xbf").lstrip())
    except Exception:  # damaged: it is then refused as a page would be
        return []
    urls = []
    for location in found[:MAX_URLS]:
        try:
            urls.append(join_url(url, location).partition("#")[0])
        except ValueError:
            continue
    return urls


def _locations(body: bytes) -> list[str]:
    if body.startswith(b"http"):
        lines = body.decode(errors="replace").split()
        return lines if all(map(is_web, lines)) else []
    root = _ROOT.search(body[:2000]) if body.startswith(b"<") else None
    if root is None or root[1] == b"html":
        return []
    if root[1] in (b"urlset", b"sitemapindex"):
        tree = etree.fromstring(body, etree.XMLParser(recover=True, resolve_entities=False))
        given = (item.findtext("{*}loc") or item.text or "" for item in tree.iterfind("*"))  # some omit <loc>
        return list(filter(None, map(str.strip, given)))
    import feedparser

    return [item.link for item in feedparser.parse(io.BytesIO(body)).entries if item.get("link")]
