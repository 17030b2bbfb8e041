"""`scrapy crawl directory`."""

from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from crawler.crawl import Crawl
from crawler.spiders.base import FrontierSpider


class DirectorySpider(FrontierSpider):
    """Finds pages like the seeds and files them in a tree. `crawler.launch` starts it."""

    name = "directory"

    def __init__(self, crawl: Crawl, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.crawl, self.frontier = crawl, crawl.frontier

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        """The running spider, for the components that serve only this one."""
        if not isinstance(crawler.spider, cls):
            raise NotConfigured
        return crawler.spider

    def next_request(self) -> Request | None:
        if not self.error:
            self.crawl.advance()
        return super().next_request()

    def wait(self) -> float | None:
        return self.crawl.wait()

    def finish(self) -> None:
        with self.guard():
            self._is_finishing = True
            if not self.error:
                self.crawl.finish()
        self._is_finishing = False
