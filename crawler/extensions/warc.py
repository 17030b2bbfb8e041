"""Writes every response to a WARC file as it came, before anything is decoded."""

from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from crawler.spiders.directory import Component


class WarcExtension(Component):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = super().from_crawler(crawler)
        if not extension.run.archive:
            raise NotConfigured
        crawler.signals.connect(extension.write, signals.response_downloaded)
        return extension

    def write(self, response: Response, request: Request) -> None:
        """The record is in the file before its page is in the database."""
        assert self.run.archive
        headers = [(name, value) for name, values in response.headers.items() for value in values]
        is_whole = {"download_stopped", "dataloss"}.isdisjoint(response.flags)
        with self.spider.guard():
            self.run.archive.add(request.url, response.status, headers, response.body, is_whole=is_whole)
