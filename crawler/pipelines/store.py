"""Commits pages together with their links and their "done" marks."""

from collections.abc import Sequence
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from twisted.python.failure import Failure

from classifier.errors import InputError
from classifier.extract.summary import wording_of
from crawler.items import PageItem
from crawler.pipelines.batch import BatchPipeline
from crawler.store.categories import existing_categories, load_tree
from crawler.store.database import transaction
from crawler.store.frontier import count_pages
from crawler.store.state import OUTDATED


class StorePipeline(BatchPipeline):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        pipeline = super().from_crawler(crawler)
        crawler.signals.connect(pipeline.item_dropped, signals.item_dropped)
        crawler.signals.connect(pipeline.item_error, signals.item_error)
        return pipeline

    async def process_item(self, item: PageItem) -> PageItem:
        """Only a stored page goes on to later pipelines, and counts as scraped."""
        if not isinstance(item, PageItem):
            raise InputError("A pipeline before StorePipeline must return the item that it was given.")
        await self._store_soon(item)
        if not item.page or not item.is_stored:
            raise DropItem(item.visit.reason or "no page")
        return item

    async def item_dropped(self, item: Any, exception: DropItem) -> None:
        """A page that another pipeline drops is kept and not listed, so that it is not fetched again."""
        if isinstance(item, PageItem) and not item.is_stored:
            item.visit.excluded = item.visit.excluded or str(exception) or "dropped by a pipeline"
            await self._store_soon(item)

    def item_error(self, failure: Failure) -> None:
        assert isinstance(failure.value, Exception)
        self.spider.stop(failure.value)

    async def _store_soon(self, item: PageItem) -> None:
        await self.join(item, is_last=True)
        self.spider.wake()
        if item.page and item.is_stored:
            outcome = item.visit.excluded or ("listed" if item.visit.filing.category else "not listed")
            self.spider.crawler.stats.inc_value(f"store/{outcome}")

    def process_batch(self, items: Sequence[PageItem]) -> None:
        run = self.run
        with transaction(run.db):
            gone = {item.visit.filing.category for item in items} - {None, *existing_categories(run.db)}
            for item in items:
                if item.visit.filing.category in gone:  # since the model was fitted; the last pass files it
                    item.visit.filing = item.visit.filing._replace(category=None)
                self._take_changes(item)
                run.store(item.visit)
            if gone:
                OUTDATED.set(run.db, count_pages(run.db))
            run.frontier.flush()
        for item in items:
            item.is_stored = True

    def _take_changes(self, item: PageItem) -> None:
        visit, changes = item.visit, item.changes()
        if visit.page and (
            worded := {it: str(changes[it]) for it in ("title", "description") if changes.get(it)}
        ):
            visit.wording = (visit.wording or wording_of(visit.page, visit.byline))._replace(**worded)
            visit.is_reworded = True
        if "category" in changes:
            category = load_tree(self.run.db).find(item["category"]) if item["category"] else None
            visit.filing, visit.is_pinned = visit.filing._replace(category=category, confidence=1), True
