"""When, during a crawl, the models are fitted again and the tree is grown."""

import logging

from classifier.tables import suggest_table
from crawler.filing import refile
from crawler.focus.guide import SAMPLE, Guide
from crawler.growth import grow
from crawler.judge import Judge
from crawler.planting import adopt_examples
from crawler.store.categories import load_tree
from crawler.store.database import Database
from crawler.store.frontier import count_pages
from crawler.store.settings import get_setting, set_setting

logger = logging.getLogger(__name__)

# Reviews come at geometric intervals, so their cost a page falls as the crawl grows.
REVIEW_RATIO = 1.5
REVIEW_GAPS = 12, 5_000  # the least and most pages between two
FIRST_GROWTH = 1_000  # listed pages; then at each doubling, and at the end
MATURE = 3_000  # pages, after which the topic has settled and new pages need no second look
NEWS = 0.1  # of a mature crawl: fewer new pages than this are not worth planning the tree again for


class Learning:
    def __init__(self, db: Database, judge: Judge, guide: Guide, eagerness: float) -> None:
        self._db, self._judge, self._guide, self.eagerness = db, judge, guide, eagerness
        self._next_review = 0.0
        self._next_growth = max(FIRST_GROWTH, count_pages(db) // 2)

    def begin(self) -> bool:
        """Fit or load the first models. False if there is nothing to learn from."""
        adopt_examples(self._db, self._judge)
        if not len(load_tree(self._db)):
            return False
        if self._judge.restore(self._db):
            self._judge.prepare(self._db)
        else:
            self._judge.retrain(self._db, SAMPLE)
        if suggestion := suggest_table([it.page for it in self._judge.labels.typical()], self._judge.table):
            logger.warning(suggestion)
        self._review(count_pages(self._db))
        return True

    def take_edits(self) -> bool:
        """Retrain if the user has edited the tree or corrected a page meanwhile."""
        if not self._guide.is_ready or self._judge.is_current(self._db):
            return False
        self._judge.retrain(self._db, SAMPLE)
        self._next_review = 0
        return True

    def note_pages(self, total: int, listed: int) -> bool:
        """Do whatever is due at this size, and say whether anything was."""
        if not self._guide.is_ready or total < self._next_review:
            return False
        adopt_examples(self._db, self._judge)
        self.take_edits()
        if self.eagerness and listed >= self._next_growth:
            self._next_growth = 2 * listed
            grow(self._db, self._judge, self.eagerness, final=False)
        self._review(total)
        return True

    def finish(self) -> None:
        """Judge early pages again by the last model, and grow the tree."""
        db, judge = self._db, self._judge
        if not self._guide.is_ready and not self.begin():
            return
        adopt_examples(db, judge)
        self.take_edits()
        total, before = count_pages(db), get_setting(db, "finished", {"pages": 0, "growth": None})
        outdated = get_setting(db, "outdated_pages", 0)
        is_news = total - before["pages"] > (NEWS * total if before["pages"] >= MATURE else 0)
        if not (is_news or outdated or self.eagerness != before["growth"]):
            return
        judge.refit_topic(db)
        judge.save_topic(db)
        refile(db, judge, until=max(outdated, MATURE if before["pages"] < MATURE else 0))
        if self.eagerness:
            grow(db, judge, self.eagerness)
        set_setting(db, "outdated_pages", 0)
        set_setting(db, "finished", {"pages": total, "growth": self.eagerness})

    def _review(self, total: int) -> None:
        self._guide.review()
        least, most = REVIEW_GAPS
        self._next_review = total + min(max(total * (REVIEW_RATIO - 1), least), most)
