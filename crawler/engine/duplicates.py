"""Keeps repetition out of the directory: blocks that a host repeats, and pages that repeat each other."""

import re
from collections import Counter

from cachetools import LRUCache

from classifier.extract.boilerplate import Template, without_blocks
from classifier.extract.duplicates import SHARED_BANDS, fingerprint, form_of, is_copy
from classifier.extract.junk import NOTICE_LENGTH
from classifier.page import Page, Section
from classifier.relevance.languages import language_of
from crawler.items import Visit
from crawler.store import visits as store
from crawler.store.database import Database
from crawler.store.pages import load_pages, repeated_blocks
from crawler.urls import clean_url, is_web, split_url, url_key

HOSTS = 5_000  # templates kept in memory; the others are read again when needed
COMPARED = 3  # candidates for one page
ECHOES = 3  # other names under which a host gives the same short page before it counts as its "not found"

_LANGUAGE_TAG = re.compile(r"[a-z]{2}(?:[-_][a-z]{2,4})?", re.IGNORECASE)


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

    def admit(self, visit: Visit, claimed: int | None = None) -> int | None:
        """Note a page that is about to be stored, and return the one that it is a duplicate of, if any.

        `claimed` is the key of its canonical address, if the visit does not have that.
        """
        page, id, host = visit.page, visit.candidate.id, visit.candidate.host
        assert page
        if visit.excluded:
            return None
        claimed, form = claimed or _canonical_key(visit), form_of(page)
        bands = [claimed, *fingerprint(page), *filter(None, [form])]
        if form and (original := next(iter(store.sharing_bands(self._db, [form])), None)):
            return original
        if (found := self._original(page, claimed, bands[1:])) is None:
            store.add_blocks(self._db, host, self.template(host).learn(page))
        elif _is_preferred(visit, claimed, *found[1:]) and store.give_way(self._db, found[0], id):
            store.forget_fingerprint(self._db, found[0], bands)
        else:
            return found[0]
        store.add_fingerprint(self._db, id, bands)
        return None

    def _original(self, page: Page, claimed: int, bands: list[int]) -> tuple[int, Page, bool] | None:
        """A stored page with the same text, and whether it has the same canonical address."""
        claimants = store.sharing_bands(self._db, [claimed])
        shared = store.sharing_bands(self._db, bands).most_common(COMPARED)
        ids = dict.fromkeys([*claimants, *(id for id, count in shared if count >= SHARED_BANDS)])
        for id, other in load_pages(self._db, ids).items():
            if is_copy(page, other, is_claimed=id in claimants):
                self._note_echo(page, id, other)
                return id, other, id in claimants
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
    """The key of the address that a page claims. Many claim wrongly, so only their text makes them copies."""
    return (
        url_key(clean_url(visit.canonical))
        if visit.canonical and is_web(visit.canonical)
        else visit.candidate.key
    )


def _is_preferred(visit: Visit, claimed: int, other: Page, is_claimed: bool) -> bool:
    """Whether a page is a stored one's original, as `/1` is that of `/1/amp` or an untranslated `/fr/1`."""
    assert visit.page
    if is_claimed and claimed in (visit.candidate.key, url_key(other.url)):
        return claimed == visit.candidate.key
    ours, theirs = (set(re.split(r"[/?&.]", split_url(it.url)[1])) - {""} for it in (visit.page, other))
    if visit.page.host != other.host or not ours ^ theirs:
        return False
    if all(map(_LANGUAGE_TAG.fullmatch, ours ^ theirs)) and ours - theirs:
        return any(step[:2].lower() == language_of(visit.page) for step in ours - theirs) and bool(
            theirs - ours
        )
    return ours < theirs and bool(ours)
