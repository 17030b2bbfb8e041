"""`webgrove train`"""

from pathlib import Path

import click

import crawler
from crawler.cli.commands.common import db_option, json_option
from crawler.cli.commands.learning import METHOD, examples_argument, table_option, weights_option
from crawler.cli.console import show, show_json
from crawler.messages import counted


@click.command()
@examples_argument
@db_option
@click.option(
    "--method", type=METHOD, help="The classification method.  [default: the database's, or linear]"
)
@table_option
@weights_option
@click.option("--replace", is_flag=True, help="Forget the examples of earlier runs of this command.")
@json_option
def train(
    examples: Path,
    db: Path,
    method: str | None,
    table: str | None,
    weights: str | None,
    replace: bool,
    as_json: bool,
) -> None:
    """Learn categories from examples that you already have.

    EXAMPLES is a folder with a folder of pages for each category, or a file of JSON Lines such as
    {"categories": ["Science/Birds"], "html": "…"}, with `text` for plain text and an optional `url`.
    A later crawl of the database uses what was learnt.
    """
    done = crawler.Directory(db).train(examples, method=method, table=table, weights=weights, replace=replace)
    if as_json:
        show_json([done._asdict()])
        return
    learnt = f"{counted(done.categories, 'category', 'categories')} from {counted(done.examples, 'example')}"
    show(f"Learnt {learnt} (method {done.method}, table {done.table}), and saved the model in {db}.")
    if done.refiled:
        show(crawler.Directory(db).changes(1)[0])


COMMANDS = [train]
