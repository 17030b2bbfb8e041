"""`webgrove history`: where the browsing time went."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from crawler.cli.commands.common import db_option, json_option
from crawler.engine.options import Number

FILE = click.Path(exists=True, dir_okay=False, readable=False, path_type=Path)
DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=FILE)
@db_option
@click.option("--general", is_flag=True, help="Use the built-in tree even if there is a database.")
@click.option("--since", type=DAY, metavar="YYYY-MM-DD", help="The first day.")
@click.option("--until", type=DAY, metavar="YYYY-MM-DD", help="The last day.")
@click.option("--idle", type=Number(0, 1440, min_open=True), default=10, help="Most minutes for one view.")
@click.option("--productive", multiple=True, metavar="CATEGORIES", help="Comma-separated.")
@click.option("--unproductive", multiple=True, metavar="CATEGORIES", help="Comma-separated.")
@click.option("--profile", type=FILE, help="The same as a CSV file with the columns category,rating.")
@click.option(
    "--html", type=click.Path(dir_okay=False, path_type=Path), help="Write a report with a timeline."
)
@click.option("--pages", "by_page", is_flag=True, help="List pages instead of categories.")
@click.option("--day-first/--month-first", default=None, help="How a CSV file means 01/02/2025.")
@click.option("--fetch", is_flag=True, help="Fetch pages for their text, without query strings or cookies.")
@click.option("--max-pages", type=click.IntRange(1), default=200, help="Fetch this many, by time spent.")
@click.option("--hosts", help="Fetch only from these hosts and their subdomains, comma-separated.")
@click.option("--delay", type=Number(0), default=1.0, help="Least seconds between requests to a host.")
@json_option
@click.pass_context
def history(context: click.Context, /, db: Path, general: bool, **options: Any) -> None:
    """Show where the time in a browser's history went.

    FILE is Chrome's History (also Edge's, Brave's and the like), Firefox's places.sqlite, Safari's
    History.db, or a CSV file with the columns time,url and optionally title. It is never changed, and
    nothing in it is contacted without --fetch.
    """
    is_named = context.get_parameter_source("db") is not ParameterSource.DEFAULT
    if general and is_named:
        raise click.UsageError("Give --db or --general, not both.")

    from crawler.cli.reports.history import HistoryCommand

    HistoryCommand(db=db if is_named or (db.exists() and not general) else None, **options).run()


COMMANDS = [history]
