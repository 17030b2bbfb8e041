"""`scrapy crawl`, with input checked before the first request and the exit statuses of `webgrove`."""

from argparse import Namespace

from scrapy.commands import crawl

from classifier.errors import WebgroveError
from crawler.cli import report
from crawler.console import say_warnings
from crawler.job import run_crawl
from crawler.options import Options
from crawler.spiders.directory import DirectorySpider


class Command(crawl.Command):
    def run(self, args: list[str], opts: Namespace) -> None:
        if args != [DirectorySpider.name]:
            super().run(args, opts)
            return
        say_warnings()
        try:
            run_crawl(Options.from_arguments(opts.spargs), self.crawler_process)
        except (WebgroveError, OSError) as error:
            self.exitcode = report(error)
