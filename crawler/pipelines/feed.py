"""What Scrapy's `-o` and `-O` receive: the pages that this run added to the directory."""

from typing import Any

from scrapy import signals
from scrapy.exporters import CsvItemExporter

from crawler.exports.csv import as_text
from crawler.spiders.directory import DirectorySpider
from crawler.store.status import entries_since


async def send_to_feeds(spider: DirectorySpider) -> None:
    """This waits for the end of the run, because later models list some early pages and drop others."""
    for item in entries_since(spider.crawl.db, spider.crawl.pages_before):
        await spider.crawler.signals.send_catch_log_async(
            signals.item_scraped, item=item, response=None, spider=spider
        )


class SpreadsheetExporter(CsvItemExporter):
    """CSV in which a crawled title cannot become a formula."""

    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        return as_text(value) if isinstance(value, str) else value
