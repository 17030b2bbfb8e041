"""Files on-topic pages down the tree, a batch at a time."""

from typing import Self

from scrapy.crawler import Crawler

from crawler.pipelines.batch import Batch
from crawler.spiders.directory import DirectorySpider
from crawler.visit import Visit


class ClassifyPipeline:
    def __init__(self, spider: DirectorySpider) -> None:
        self._frontier = spider.frontier
        self._batch = Batch(spider, spider.crawl.classify)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(DirectorySpider.of(crawler))

    async def process_item(self, item: Visit) -> Visit:
        # With half of the requests answered, the rest keep the network busy meanwhile.
        await self._batch.join(item, is_last=2 * (len(self._batch) + 1) >= len(self._frontier.ledger.leased))
        return item
