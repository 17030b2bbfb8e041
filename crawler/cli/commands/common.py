"""What many commands share."""

from pathlib import Path

import click

import crawler
from crawler.cli.console import say
from crawler.engine.options import DEFAULT_DB

RECLASSIFY_HINT = "Other pages follow at the next crawl, or now with `webgrove reclassify`."

db_option = click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    default=DEFAULT_DB,
    help="The file that holds the directory.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


def editor(db: Path) -> "crawler.Directory":
    """A directory that tells the user of each change."""
    return crawler.Directory(db, on_change=say)
