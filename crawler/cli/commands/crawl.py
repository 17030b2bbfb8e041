from typing import Any

import click

from crawler.engine.options import PARAMETERS


@click.command(params=[click.Argument(["seeds"], nargs=-1), *PARAMETERS])
def crawl(**options: Any) -> None:
    """Find pages like SEEDS and file them in a directory.

    SEEDS are example URLs, or a file: a list of URLs, a CSV with the columns url and category, or a
    browser's bookmarks. Leave them out to continue an earlier crawl.
    """
    from crawler.cli.crawling import crawl_and_sum_up

    crawl_and_sum_up(options, {})


COMMANDS = [crawl]
