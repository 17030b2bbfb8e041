"""Commits pages together with their links and their "done" marks."""

from typing import Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from crawler.pipelines.batch import Batch
from crawler.pipelines.feed import send_to_feeds
from crawler.spiders.directory import DirectorySpider
from crawler.visit import Visit


class StorePipeline:
    def __init__(self, spider: DirectorySpider) -> None:
        self._spider = spider
        self._batch = Batch(spider, self._store)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(DirectorySpider.of(crawler))

    async def process_item(self, item: Visit) -> Visit:
        await self._batch.join(item, is_last=True)
        raise DropItem("stored; feeds get the listed pages once they have been judged for the last time")

    def _store(self, visits: list[Visit]) -> None:
        self._spider.crawl.store(visits)
        self._spider.wake()

    async def close_spider(self) -> None:
        self._spider.finish()
        if self._spider.crawler.settings.getdict("FEEDS"):
            await send_to_feeds(self._spider)
