"""Scrapy's feeds (`-o`, `-O`), which hold the pages that a run added to the directory."""

from typing import Any

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exporters import CsvItemExporter
from scrapy.extensions.feedexport import FeedExporter

from crawler.inputs.spreadsheets import as_text
from crawler.items import PageItem
from crawler.spiders.directory import DirectorySpider
from crawler.store.status import final_fields


class DirectoryFeedExporter(FeedExporter):
    """Items wait for the end of the run, because later models list some early pages and drop others."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._changes: dict[int, dict[str, Any]] = {}  # by page: what other pipelines put into its item

    async def item_scraped(self, item: Any, spider: Spider) -> None:
        if isinstance(item, PageItem):
            self._changes[item.visit.candidate.id] = item.changes()
        else:
            await super().item_scraped(item, spider)

    async def close_spider(self, spider: Spider) -> None:
        assert isinstance(spider, DirectorySpider)
        for id, changes in self._changes.items():
            if fields := final_fields(spider.run.db, id):
                await super().item_scraped(fields | changes, spider)
        await super().close_spider(spider)


class SpreadsheetExporter(CsvItemExporter):
    """CSV in which a crawled title cannot become a formula."""

    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        return as_text(value) if isinstance(value, str) else value
