"""`webgrove classify`"""

from pathlib import Path

import click

from crawler.commands.common import db_option, json_option
from crawler.options import Number


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@db_option
@click.option("--best", is_flag=True, help="Always name the likeliest category that has examples.")
@click.option("--delay", type=Number(0), default=1.0, help="Least seconds between requests to a host.")
@json_option
@click.pass_context
def classify(
    context: click.Context, inputs: tuple[str, ...], db: Path, best: bool, delay: float, as_json: bool
) -> None:
    """Say where pages belong, without adding them to the directory.

    An INPUT is a file (HTML, PDF or text), a folder, a URL, a WARC file, a file of JSON Lines with
    `html` or `text`, or - for JSON Lines on standard input. There is one result for each page, in order.
    """
    from crawler.classifying import classify_inputs

    context.exit(classify_inputs(db, inputs, best=best, delay=delay, as_json=as_json))


COMMANDS = [classify]
