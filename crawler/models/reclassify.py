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
    db, last = trainer.db, max(until, OUTDATED.get(trainer.db))
    template, due = cache(partial(store.repeated_blocks, db)), store.filed_pages(db, last)
    while due:
        waiting, freed = with_progress(due, "Pages judged again"), set[int]()
        while batch := {id: due[id] for id in islice(waiting, store.BATCH)}:
            if stop():
                return
            freed.update(_judge(trainer, models, batch, template, moved))
        due = {id: it for id, it in store.filed_pages(db, last).items() if id in freed} if freed else {}
    with trainer.writing(models.tree):
        if FITTED.get(db) == models.revision:
            OUTDATED.set(db, 0)


def _judge(
    trainer: Trainer,
    models: Models,
    before: dict[int, store.Filed],
    template: Callable[[str], set[int]],
    moved: set[int],
) -> list[int]:
    """Returns the pages that were taken for copies of what has now turned out to be a listing."""
    db, pages = trainer.db, trainer.pages(before)
    free = [id for id in before if not before[id].pinned]
    filings = dict(zip(free, models.classify([pages[id] for id in free]), strict=True))
    listed = [id for id in before if id not in filings or filings[id].category]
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
        freed = store.mark_as_listings(db, listings) if listings else []
    moved.update(
        id for id, it in filings.items() if (None if id in listings else it.category) != before[id].category
    )
    return freed
