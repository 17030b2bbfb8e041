"""When, during a crawl, the models are fitted again and the tree is grown."""

import logging
from collections.abc import Collection
from typing import NamedTuple

from classifier.relevance.focus import Focus
from classifier.tables import suggest_table
from crawler.models.examples import adopt_examples
from crawler.models.fitted import Models
from crawler.models.growth import grow, starts_afresh
from crawler.models.reclassify import reclassify
from crawler.models.sites import update_sites
from crawler.models.trainer import Trainer
from crawler.store.categories import load_tree
from crawler.store.frontier import count_pages
from crawler.store.growth import provisional_categories
from crawler.store.state import FINISHED, GROWN, OUTDATED, SURVEYED, TABLE, outdate_models

logger = logging.getLogger(__name__)

SAMPLE = 300  # crawled pages that the topic is fitted on while the crawl runs
# Refits come at geometric intervals, so their cost a page falls as the crawl grows.
REFIT_RATIO = 1.5
REFIT_GAPS = 12, 5_000  # the least and most pages between two
FIRST_GROWTH = 1_000  # listed pages; then at each doubling, and at the end
MATURE = 3_000  # pages, after which the topic has settled and new pages need no second look
NEWS = 0.1  # of a crawl: fewer new pages are not worth growing the tree for, or judging a mature one again


class Refit(NamedTuple):
    models: Models
    focus: Focus


class Schedule:
    """Its work may take minutes, so a crawl gives it a thread and a connection of its own."""

    def __init__(self, trainer: Trainer, pursued: Collection[int], eagerness: float) -> None:
        self.due_at = 0.0  # pages
        self._trainer, self._pursued, self._eagerness = trainer, pursued, eagerness
        self._next_growth = max(FIRST_GROWTH, count_pages(trainer.db) // 2)

    def refit(self, listed: int) -> Refit | None:
        """Do whatever is due when a run has listed so many pages. None if there is nothing to learn from."""
        trainer, total = self._trainer, count_pages(self._trainer.db)
        adopt_examples(trainer)
        if not len(load_tree(trainer.db)):
            return None
        is_first = not self.due_at
        if is_first and not TABLE.get(trainer.db) and trainer.table:  # an earlier run may have had none
            outdate_models(trainer.db)
        trainer.current(SAMPLE)
        if is_first and (
            advice := suggest_table([it.page for it in trainer.labels().typical()], trainer.table)
        ):
            logger.warning(advice)
        if self._eagerness and listed >= self._next_growth:
            self._next_growth = 2 * listed
            grow(trainer, self._eagerness, final=False)
        models, crawled = trainer.refit_topic(trainer.current(SAMPLE), SAMPLE)
        update_sites(trainer, final=False)
        least, most = REFIT_GAPS
        self.due_at = total + min(max(total * (REFIT_RATIO - 1), least), most)
        return Refit(models, Focus.fit(models.topic, trainer.labels(), self._pursued, crawled))

    def finish(self) -> None:
        adopt_examples(self._trainer)
        last_pass(self._trainer, self._eagerness)


def last_pass(trainer: Trainer, eagerness: float) -> None:
    """Judge early pages again by the best topic that the crawl can give, and grow the tree."""
    db = trainer.db
    if not len(load_tree(db)):
        return
    trainer.current(SAMPLE)
    total, before = count_pages(db), FINISHED.get(db)
    is_news = total - before > (NEWS * total if before >= MATURE else 0)
    is_growth_due = (
        total > (1 + NEWS) * SURVEYED.get(db) or starts_afresh(db, eagerness) or provisional_categories(db)
    )
    if not (is_news or OUTDATED.get(db) or is_growth_due):
        if total > before:
            update_sites(trainer)
        return

    def save_topic(models: Models) -> None:
        models, _ = trainer.refit_topic(models)
        saved = models.topic.to_bytes()
        with trainer.writing(models.tree):
            trainer.save(models, topic=saved)

    trainer.until_saved(save_topic)
    reclassify(trainer, MATURE if before < MATURE else 0)
    if is_growth_due:
        if eagerness:
            grow(trainer, eagerness)
        SURVEYED.set(db, total)
        GROWN.set(db, eagerness)
    FINISHED.set(db, total)
