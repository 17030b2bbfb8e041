"""Files on-topic pages down the tree, a batch at a time, and once more when the crawl has ended."""

import asyncio
from collections.abc import Sequence

from classifier.errors import InputError
from crawler.engine.run import POLL
from crawler.items import Filing, PageItem
from crawler.pipelines.batch import BatchPipeline


class ClassifyPipeline(BatchPipeline):
    async def process_item(self, item: PageItem) -> PageItem:
        # With half of the requests answered, the rest keep the network busy meanwhile.
        await self.join(item, is_last=2 * (len(self.waiting) + 1) >= self.run.frontier.in_flight)
        return item

    def process_batch(self, items: Sequence[PageItem]) -> None:
        """Pages that came before the first model wait for the last pass."""
        on_topic = []
        for item in items:
            if (relevance := item.visit.relevance) is not None and not item.visit.excluded:
                item.visit.filing = Filing.off_topic(relevance)
                if item.visit.admitting:
                    on_topic.append(item)
        if not on_topic or not self.run.refit:
            return
        features, model = [item.features for item in on_topic if item.features], self.run.refit.models.model
        if len(features) < len(on_topic):
            raise InputError("ClassifyPipeline needs SectionsPipeline before it. Check ITEM_PIPELINES.")
        for item, decision in zip(
            on_topic, model.place(features, [it.visit.admitting for it in on_topic]), strict=True
        ):
            item.visit.filing = Filing(*decision, item.visit.filing.relevance)
            item.fill(category=model.tree.path(decision.category), confidence=decision.confidence)

    async def close_spider(self) -> None:
        if self.spider.error:
            return
        last_pass = self.run.finish()
        while not last_pass.done() and not self.spider.error:
            await asyncio.sleep(POLL)
        if last_pass.done():
            with self.spider.guard():
                last_pass.result()
