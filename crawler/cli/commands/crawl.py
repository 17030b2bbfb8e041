from typing import Any

import click

from crawler.engine.options import PARAMETERS


@click.command(params=[click.Argument(["seeds"], nargs=-1), *PARAMETERS])
@click.option(
    "-s", "settings", multiple=True, metavar="NAME=VALUE", help="A setting of Scrapy's. Repeatable."
)
def crawl(settings: tuple[str, ...], **options: Any) -> None:
    """Find pages like SEEDS and file them in a directory.

    SEEDS are example URLs, or a file: a list of URLs, a CSV with the columns url and category, or a
    browser's bookmarks. Leave them out to continue an earlier crawl.
    """
    from scrapy.utils.log import configure_logging

    from crawler.cli.crawling import crawl_and_sum_up

    if not all("=" in setting for setting in settings):
        raise click.UsageError("-s takes NAME=VALUE, such as -s DOWNLOAD_TIMEOUT=60.")
    chosen = dict(setting.split("=", 1) for setting in settings)
    if any(name.startswith("LOG_") for name in chosen):
        configure_logging({"LOG_LEVEL": "ERROR", **chosen})
    crawl_and_sum_up(options, chosen)


COMMANDS = [crawl]
