"""`scrapy crawl directory`."""

from typing import Any, ClassVar, Self

from scrapy import Request
from scrapy.crawler import Crawler

from crawler.engine.run import Run
from crawler.spiders.base import Components, FrontierSpider
from crawler.store.rendering import rendered_hosts
from crawler.store.state import RENDER


class DirectorySpider(FrontierSpider):
    """Finds pages like the seeds and files them in a tree. `crawler.crawl` starts it."""

    name = "directory"
    components: ClassVar[Components] = {
        "DOWNLOADER_MIDDLEWARES": {"crawler.middlewares.relevance.RelevanceMiddleware": 530},
        "ITEM_PIPELINES": {
            "crawler.pipelines.sections.SectionsPipeline": 100,
            "crawler.pipelines.classify.ClassifyPipeline": 200,
            "crawler.pipelines.store.StorePipeline": 900,
        },
        "EXTENSIONS": {
            "crawler.extensions.progress.Progress": 0,
            "crawler.extensions.warc.WarcExtension": 0,
            "crawler.extensions.feeds.DirectoryFeedExporter": 0,
            "scrapy.extensions.feedexport.FeedExporter": None,
        },
    }

    def __init__(self, run: Run, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.run, self.frontier = run, run.frontier
        self.render, self.rendered_hosts = RENDER.get(run.db), rendered_hosts(run.db)

    def next_request(self) -> Request | None:
        if self.error or self.run.is_out_of_time:
            return None
        self.run.advance()
        return super().next_request()

    def wait(self) -> float | None:
        seconds = None if self.run.is_out_of_time else self.run.wait()
        return seconds and max(min(seconds, self.run.time_left()), 0)


class Component:
    """A part of the directory spider's crawl. All but its Scrapy hooks work on a `Run` alone."""

    spider: DirectorySpider

    def __init__(self, run: Run) -> None:
        self.run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert isinstance(crawler.spider, DirectorySpider)
        component = cls(crawler.spider.run)
        component.spider = crawler.spider
        return component
