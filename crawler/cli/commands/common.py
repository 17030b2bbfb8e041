"""Options that many commands take."""

from pathlib import Path

import click

from crawler.engine.options import DEFAULT_DB

db_option = click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    default=DEFAULT_DB,
    help="The file that holds the directory.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
