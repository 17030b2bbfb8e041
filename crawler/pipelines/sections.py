"""Turns a page's sections into weighted terms and vectors, once, for everything that comes after."""

from typing import Self

from scrapy.crawler import Crawler

from crawler.spiders.directory import DirectorySpider
from crawler.visit import Visit


class SectionsPipeline:
    def __init__(self, spider: DirectorySpider) -> None:
        self._spider = spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(DirectorySpider.of(crawler))

    def process_item(self, item: Visit) -> Visit:
        with self._spider.guard():
            self._spider.crawl.extract(item)
        return item
