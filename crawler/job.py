"""The main job from start to summary, for both `webgrove crawl` and `scrapy crawl directory`."""

from scrapy.crawler import CrawlerProcessBase
from threadpoolctl import threadpool_limits

from classifier.errors import WebgroveError
from crawler.crawl import Crawl
from crawler.launch import checked_contact, new_process, run_spider
from crawler.options import Options
from crawler.spiders.directory import DirectorySpider
from crawler.store.seeds import seeds_fetched
from crawler.summary import say_problems, say_summary
from crawler.team.worker import Worker


def run_crawl(options: Options, process: CrawlerProcessBase | None = None) -> None:
    checked_contact(options.contact or "")
    kind = Worker if options.redis or options.worker else Crawl
    # A crawl's matrices are small, and a second thread would mostly spin waiting for the first.
    with threadpool_limits(1), kind.open(options) as crawl:
        run_spider(process or new_process(), DirectorySpider, options.contact, crawl=crawl)
        if options.max_pages and not seeds_fetched(crawl.db)[0]:
            say_problems(crawl.db)
            raise WebgroveError("No seed could be fetched.")
        say_summary(crawl)
