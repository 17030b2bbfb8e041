"""Keeps repetition out of the directory: blocks that a host repeats, and pages that repeat each other."""

from collections import Counter

from cachetools import LRUCache

from classifier.extract.boilerplate import Template, without_blocks
from classifier.extract.duplicates import SHARED_BANDS, fingerprint, is_copy
from classifier.extract.junk import NOTICE_LENGTH
from classifier.page import Page, Section
from crawler.items import Visit
from crawler.store import visits as store
from crawler.store.database import Database
from crawler.store.pages import load_pages, repeated_blocks
from crawler.urls import clean_url, is_web, split_url, url_key

HOSTS = 5_000  # templates kept in memory; the others are read again when needed
COMPARED = 3  # candidates for one page
ECHOES = 3  # other names under which a host gives the same short page before it counts as its "not found"


class Deduplicator:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._templates: LRUCache[str, Template] = LRUCache(HOSTS)
        self._echoes: Counter[int] = Counter()

    def template(self, host: str) -> Template:
        if host not in self._templates:
            self._templates[host] = Template(repeated_blocks(self._db, host))
        return self._templates[host]

    def strip(self, visit: Visit) -> Page:
        """Leave a page with only its own text."""
        assert visit.page
        blocks = self.template(visit.candidate.host).blocks
        visit.page, visit.template_size = without_blocks(visit.page, blocks), len(blocks)
        return visit.page

    def admit(self, visit: Visit) -> int | None:
        """Note a page that is about to be stored, and return the one that it is a duplicate of, if any."""
        page, id, host = visit.page, visit.candidate.id, visit.candidate.host
        assert page
        if visit.excluded:
            return None
        canonical, bands = _canonical_key(visit), fingerprint(page)
        original = next(iter(store.sharing_bands(self._db, [canonical])), None)
        if original and canonical == visit.candidate.key and store.give_way(self._db, original, id):
            store.forget_fingerprint(self._db, original, [canonical, *bands])
            original = None
        elif original is None and (original := self._original(page, bands)) is None:
            store.add_blocks(self._db, host, self.template(host).learn(page))
        if original is None:
            store.add_fingerprint(self._db, id, [canonical, *bands])
        return original

    def _original(self, page: Page, bands: list[int]) -> int | None:
        shared = store.sharing_bands(self._db, bands).most_common(COMPARED)
        candidates = load_pages(self._db, [id for id, count in shared if count >= SHARED_BANDS])
        for id, other in candidates.items():
            if is_copy(page, other):
                self._note_echo(page, id, other)
                return id
        return None

    def _note_echo(self, page: Page, id: int, original: Page) -> None:
        """A server that gives one short page whatever is asked for is saying "not found", in any language."""
        ours, theirs = (it.url.partition("?")[0].rstrip("/").rpartition("/")[2] for it in (page, original))
        is_short = len(original.sections[Section.BODY]) <= NOTICE_LENGTH / 2
        if is_short and page.host == original.host and ours not in theirs and theirs not in ours:
            self._echoes[id] += 1
            if self._echoes[id] == ECHOES:
                store.mark_as_error_page(self._db, id)


def _canonical_key(visit: Visit) -> int:
    """The key of the address that a page claims. Sites that send every page to their front door are wrong."""
    url = visit.canonical
    if (
        url
        and is_web(url)
        and (split_url(url)[1] != "/" or split_url(visit.url)[1].startswith(("/?", "/index")))
    ):
        return url_key(clean_url(url))
    return visit.candidate.key
