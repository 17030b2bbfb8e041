"""Stored pages with the features that were computed from them, so that each fit need not start afresh."""

from collections.abc import Iterable
from dataclasses import replace
from threading import Lock

from cachetools import LRUCache

from classifier.page import Page
from crawler.store.database import Database
from crawler.store.pages import load_own_pages, load_pages, template_sizes

CAPACITY = 2_000  # pages, about 150 MB
UNCHANGED = 0.95  # of its text that a page must keep, when its template grows, to keep its features too


class PageCache:
    def __init__(self) -> None:
        self._pages: LRUCache[int, tuple[int, Page]] = LRUCache(CAPACITY)
        self._lock = Lock()  # a crawl adds pages while another thread fits on them

    def add(self, id: int, page: Page, template_size: int) -> None:
        """Keep a page until its host turns out to repeat more blocks than it does now."""
        kept = replace(page, links=())
        kept.memo.update(page.memo)
        with self._lock:
            self._pages[id] = template_size, kept

    def load(self, db: Database, ids: Iterable[int]) -> dict[int, Page]:
        return load_pages(db, ids, self._load_own)

    def _load_own(self, db: Database, ids: Iterable[int]) -> dict[int, Page]:
        sizes = template_sizes(db, ids)
        with self._lock:
            kept = {id: self._pages[id] for id in sizes if id in self._pages}
        for id, page in load_own_pages(
            db, [id for id in sizes if id not in kept or kept[id][0] != sizes[id]]
        ).items():
            if id in kept and _length(page) >= UNCHANGED * _length(kept[id][1]):
                page.memo.update(kept[id][1].memo)
            with self._lock:
                kept[id] = self._pages[id] = sizes[id], page
        return {id: kept[id][1] for id in sizes}


def _length(page: Page) -> int:
    return sum(map(len, page.sections.values()))
