"""Judging stored pages again."""

from classifier.junk import describe
from crawler.console import with_progress
from crawler.judge import Judge
from crawler.store.database import Database, transaction
from crawler.store.pages import BATCH, categories_of, describe_pages, file_pages


def refile(db: Database, judge: Judge, until: int | None = None) -> int:
    """File the pages by today's models, but for those that the user filed. Returns how many moved.

    `until` limits this to the pages that were fetched first.
    """
    before = categories_of(db, until)
    ids = list(before)
    moved = 0
    for row in with_progress(range(len(ids)), "Pages judged again"):
        if row % BATCH:
            continue
        pages = judge.pages(db, ids[row : row + BATCH])
        filings = dict(zip(pages, judge.decide(list(pages.values())), strict=True))
        descriptions = [(describe(pages[id]), id) for id, filing in filings.items() if filing.category]
        with transaction(db):
            file_pages(db, filings.items())
            describe_pages(db, descriptions)  # a host's first pages were read before its template was known
        moved += sum(filing.category != before[id] for id, filing in filings.items())
    return moved
