from dataclasses import asdict
from pathlib import Path

import click

import crawler
from crawler.cli.commands.common import db_option, json_option
from crawler.cli.console import show, show_json


@click.command()
@db_option
@json_option
def status(db: Path, as_json: bool) -> None:
    """Show how the crawl stands."""
    from crawler.cli.summary import status_lines

    found = crawler.Directory(db).status()
    if as_json:
        show_json([asdict(found)])
    else:
        show("\n".join(status_lines(found)))


@click.command()
@db_option
@json_option
def tree(db: Path, as_json: bool) -> None:
    """Show the categories, with the pages listed in and below each."""
    from crawler.cli.summary import tree_lines

    rows = crawler.Directory(db).categories()
    if as_json:
        show_json(row._asdict() for row in rows)
    else:
        show("\n".join(tree_lines(rows)) or "No categories yet.")


COMMANDS = [status, tree]
