from dataclasses import asdict
from pathlib import Path

import click

from crawler.commands.common import db_option, json_option
from crawler.console import show, show_json


@click.command()
@db_option
@json_option
def status(db: Path, as_json: bool) -> None:
    """Show how the crawl stands."""
    from crawler.store.database import open_database
    from crawler.store.status import load_status
    from crawler.summary import status_lines

    with open_database(db) as database:
        found = load_status(database)
    if as_json:
        show_json([asdict(found)])
    else:
        show("\n".join(status_lines(found)))


@click.command()
@db_option
@json_option
def tree(db: Path, as_json: bool) -> None:
    """Show the categories, with the pages listed in and below each."""
    from crawler.store.database import open_database
    from crawler.summary import tree_lines, tree_rows

    with open_database(db) as database:
        rows = tree_rows(database)
    if as_json:
        show_json(row._asdict() for row in rows)
    else:
        show("\n".join(tree_lines(rows)) or "No categories yet.")


COMMANDS = [status, tree]
