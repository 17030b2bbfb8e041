"""Judging stored pages again."""

from collections.abc import Iterator
from itertools import islice

from classifier.junk import describe
from classifier.listings import is_listing
from crawler.console import with_progress
from crawler.judge import Judge
from crawler.store.database import Database, transaction
from crawler.store.pages import BATCH, describe_pages, file_pages, filed_pages, mark_as_listings, with_links


def refile(db: Database, judge: Judge, until: int | None = None) -> int:
    """File the pages by today's models, but for those that the user filed. Returns how many moved.

    `until` limits this to the pages that were fetched first.
    """
    before = filed_pages(db, until)
    moved, freed = 0, False
    for ids in _batches(with_progress(before, "Pages judged again")):
        pages = judge.pages(db, ids)
        free = [id for id in ids if not before[id].pinned]
        filings = dict(zip(free, judge.decide([pages[id] for id in free]), strict=True))
        listed = [id for id in ids if id not in filings or filings[id].category]
        # A host's first pages were read before its template was known.
        listings = [id for id in listed if id in filings and is_listing(with_links(db, id, pages[id]))]
        with transaction(db):
            file_pages(db, filings.items())
            describe_pages(db, ((describe(pages[id]), id) for id in listed))
            freed |= bool(listings and mark_as_listings(db, listings))
        moved += sum(
            (None if id in listings else it.category) != before[id].category for id, it in filings.items()
        )
    return moved + (refile(db, judge, until) if freed else 0)


def _batches(ids: Iterator[int]) -> Iterator[list[int]]:
    while batch := list(islice(ids, BATCH)):
        yield batch
