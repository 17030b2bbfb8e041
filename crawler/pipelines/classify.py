"""Files on-topic pages down the tree, a batch at a time, and once more when the crawl has ended."""

import asyncio
from collections.abc import Sequence
from typing import Self

from scrapy.crawler import Crawler

from classifier.errors import InputError
from crawler.engine.run import POLL, Run
from crawler.items import Filing, PageItem
from crawler.pipelines.batch import Batch
from crawler.spiders.base import FrontierSpider, spider_of
from crawler.spiders.directory import run_of


class ClassifyPipeline:
    _spider: FrontierSpider
    _batch: Batch

    def __init__(self, run: Run) -> None:
        self._run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        pipeline = cls(run_of(crawler))
        pipeline._spider = spider_of(crawler)
        pipeline._batch = Batch(pipeline._spider, pipeline.classify)
        return pipeline

    async def process_item(self, item: PageItem) -> PageItem:
        # With half of the requests answered, the rest keep the network busy meanwhile.
        await self._batch.join(item, is_last=2 * (len(self._batch) + 1) >= self._run.frontier.in_flight)
        return item

    def classify(self, items: Sequence[PageItem]) -> None:
        """Pages that came before the first model wait for the last pass."""
        on_topic = []
        for item in items:
            if (relevance := item.visit.relevance) is not None and not item.visit.excluded:
                item.visit.filing = Filing(None, 1 - relevance, relevance)
                on_topic += [item] if item.visit.admitting else []
        if not on_topic or not self._run.refit:
            return
        features, model = [item.features for item in on_topic if item.features], self._run.refit.models.model
        if len(features) < len(on_topic):
            raise InputError("ClassifyPipeline needs SectionsPipeline before it. Check ITEM_PIPELINES.")
        for item, decision in zip(
            on_topic, model.place(features, [it.visit.admitting for it in on_topic]), strict=True
        ):
            item.visit.filing = Filing(*decision, item.visit.filing.relevance)
            item.fill(category=model.tree.path(decision.category), confidence=decision.confidence)

    async def close_spider(self) -> None:
        if self._spider.error:
            return
        last_pass = self._run.finish()
        while not last_pass.done() and not self._spider.error:
            await asyncio.sleep(POLL)
        if last_pass.done():
            with self._spider.guard():
                last_pass.result()
