"""A corpus: one page a line, with its text, in the form that `webgrove train` reads."""

import json
from collections.abc import Iterator
from functools import lru_cache, partial
from hashlib import sha256

from classifier.extract.article import Article, read_article, stored_article
from classifier.extract.boilerplate import without_blocks
from classifier.page import Page
from classifier.relevance.languages import language_of
from crawler.directory.listing import Listing
from crawler.messages import with_progress
from crawler.store.markup import load_markup
from crawler.store.pages import page_as_stored, repeated_blocks

# JSON allows these inside a string, but many readers end a line at them.
_LINE_BREAKS = "\x85\u2028\u2029"


def write(listing: Listing) -> Iterator[str]:
    db = listing.db
    template = lru_cache(1_000)(partial(repeated_blocks, db))
    for entry in with_progress(listing.entries(), "Pages exported"):
        blocks = template(entry.host)
        page = without_blocks(page_as_stored(db, entry.id), blocks)
        article = _article(page, load_markup(db, entry.id), blocks)
        row: dict[str, object] = {
            "url": entry.url,
            "title": entry.title,
            "description": entry.description,
            "host": entry.host,
            "site_name": entry.site_name or None,
            "author": entry.author or None,
            "published": entry.published,
            "language": language_of(page),
            "category": entry.category,
            "categories": [entry.category],
            "confidence": round(entry.confidence, 4),
            "relevance": round(entry.relevance, 4),
            "fetched_at": entry.fetched_at,
            "listed_at": entry.listed_at,
            "sha256": sha256(article.text.encode()).hexdigest(),
            **article._asdict(),
        }
        if listing.noun == "site":
            row["pages"] = [{"url": url, "title": title} for url, title in entry.pages]
        line = json.dumps(row, ensure_ascii=False)
        yield (json.dumps(row) if any(mark in line for mark in _LINE_BREAKS) else line) + "\n"


def _article(page: Page, html: str | None, boilerplate: set[int]) -> Article:
    article = read_article(html, boilerplate) if html else None
    return article if article and article.text else stored_article(page)
