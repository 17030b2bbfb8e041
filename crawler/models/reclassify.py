"""Judging stored pages again."""

from collections.abc import Callable
from functools import cache, partial
from itertools import islice

from classifier.extract.listings import is_listing
from classifier.extract.summary import reworded
from crawler.items import FOREIGN
from crawler.messages import with_progress
from crawler.models.fitted import Models
from crawler.models.sites import update_sites
from crawler.models.trainer import Trainer
from crawler.store import pages as store
from crawler.store.state import FITTED, OUTDATED


def reclassify(trainer: Trainer, until: int = 0, stop: Callable[[], bool] = lambda: False) -> int:
    """File again the pages that older models judged, and the first `until`. Returns how many moved.

    Those that the user filed stay where they are. Once `stop` is true, the rest stay due.
    """
    moved: set[int] = set()
    trainer.until_saved(partial(_reclassify, trainer, until, stop, moved))
    if not stop():
        update_sites(trainer)
    return len(moved)


def _reclassify(
    trainer: Trainer, until: int, stop: Callable[[], bool], moved: set[int], models: Models
) -> None:
    db, freed = trainer.db, False
    template = cache(partial(store.repeated_blocks, db))
    before = store.filed_pages(db, max(until, OUTDATED.get(db)))
    waiting = with_progress(before, "Pages judged again")
    while ids := list(islice(waiting, store.BATCH)):
        if stop():
            return
        pages = trainer.pages(ids)
        free = [id for id in ids if not before[id].pinned]
        filings = dict(zip(free, models.classify([pages[id] for id in free]), strict=True))
        listed = [id for id in ids if id not in filings or filings[id].category]
        # A host's first pages were read before its template was known.
        listings = [id for id in listed if id in filings and is_listing(store.with_links(db, id, pages[id]))]
        foreign = [id for id in listed if models.is_foreign(pages[id])]
        wordings = {
            id: better
            for id, old in store.load_wordings(db, listed).items()
            if (better := reworded(pages[id], old, template(pages[id].host))) != old
        }
        with trainer.writing(models.tree):
            store.file_pages(db, filings.items())
            store.reword_pages(db, wordings)
            store.exclude(db, foreign, FOREIGN)
            freed |= bool(listings and store.mark_as_listings(db, listings))
        moved.update(
            id
            for id, it in filings.items()
            if (None if id in listings else it.category) != before[id].category
        )
    if freed:
        _reclassify(trainer, until, stop, moved, models)
    with trainer.writing(models.tree):
        if FITTED.get(db) == models.revision:
            OUTDATED.set(db, 0)
