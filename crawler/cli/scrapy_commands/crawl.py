"""`scrapy crawl`, with input checked before the first request and the exit statuses of `webgrove`."""

from argparse import Namespace

from scrapy.commands import crawl

from classifier.errors import WebgroveError
from crawler.cli import report
from crawler.cli.console import say_messages
from crawler.cli.crawling import crawl_and_sum_up
from crawler.spiders.directory import DirectorySpider


class Command(crawl.Command):
    def run(self, args: list[str], opts: Namespace) -> None:
        if args != [DirectorySpider.name]:
            super().run(args, opts)
            return
        say_messages()
        try:
            assert self.settings
            crawl_and_sum_up(opts.spargs, self.settings)
        except (WebgroveError, OSError) as error:
            self.exitcode = report(error)
