from typing import Any

import click

from crawler.options import PARAMETERS, Options


@click.command(params=PARAMETERS)
def crawl(**options: Any) -> None:
    """Find pages like SEEDS and file them in a directory.

    SEEDS are example URLs, or a file: a list of URLs, a CSV with the columns url and category, or a
    browser's bookmarks. Leave them out to continue an earlier crawl.
    """
    from crawler.job import run_crawl

    run_crawl(Options(**options))


COMMANDS = [crawl]
