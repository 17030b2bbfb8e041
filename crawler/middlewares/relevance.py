"""Judges each page, scores its links, and prunes those below `min_score`. It writes nothing."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.spiders.directory import DirectorySpider


class RelevanceMiddleware:
    def __init__(self, spider: DirectorySpider) -> None:
        self._spider = spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(DirectorySpider.of(crawler))

    def process_response(self, request: Request, response: Response) -> Response:
        if (visit := request.meta["visit"]).page:
            with self._spider.guard():
                self._spider.crawl.assess(visit)
        return response
