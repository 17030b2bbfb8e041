"""From a page's sections to the item's title and description, and to the weighted features that file it."""

from typing import Self

from scrapy.crawler import Crawler

from classifier.extract.junk import describe
from crawler.engine.run import Run
from crawler.items import PageItem
from crawler.spiders.directory import run_of


class SectionsPipeline:
    def __init__(self, run: Run) -> None:
        self._run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(run_of(crawler))

    def process_item(self, item: PageItem) -> PageItem:
        if page := item.page:
            item.fill(url=page.url, title=page.title or page.url, description=describe(page))
            # Most pages are off topic, and these features cost more than all the others together.
            if self._run.refit and item.visit.admitting and not item.visit.excluded:
                (item.features,) = self._run.refit.models.model.features([page])
        return item
