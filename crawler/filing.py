"""Judging stored pages again."""

from collections.abc import Iterator
from itertools import islice

from classifier.junk import describe
from crawler.console import with_progress
from crawler.judge import Judge
from crawler.store.database import Database, transaction
from crawler.store.pages import BATCH, describe_pages, file_pages, filed_pages


def refile(db: Database, judge: Judge, until: int | None = None) -> int:
    """File the pages by today's models, but for those that the user filed. Returns how many moved.

    `until` limits this to the pages that were fetched first.
    """
    before = filed_pages(db, until)
    moved = 0
    for ids in _batches(with_progress(before, "Pages judged again")):
        pages = judge.pages(db, ids)
        free = [id for id in ids if not before[id].pinned]
        filings = dict(zip(free, judge.decide([pages[id] for id in free]), strict=True))
        listed = [id for id in ids if id not in filings or filings[id].category]
        with transaction(db):
            file_pages(db, filings.items())
            # A host's first pages were described before its template was known.
            describe_pages(db, ((describe(pages[id]), id) for id in listed))
        moved += sum(filing.category != before[id].category for id, filing in filings.items())
    return moved


def _batches(ids: Iterator[int]) -> Iterator[list[int]]:
    while batch := list(islice(ids, BATCH)):
        yield batch
