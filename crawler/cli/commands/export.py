"""`export`: the directory as a website, or as a file for another tool."""

import sys
from contextlib import suppress
from pathlib import Path

import click

import crawler
from classifier.errors import InputError
from crawler import exports
from crawler.cli.commands.common import db_option
from crawler.cli.console import say
from crawler.engine.options import Number
from crawler.messages import counted


@click.command()
@click.argument("output", type=click.Path(allow_dash=True, path_type=Path))
@click.option("--format", "form", type=click.Choice(exports.FORMATS), required=True, help="What to write.")
@click.option("--category", "--branch", default="", metavar="PATH", help="Only this and what is below it.")
@click.option("--min-confidence", type=Number(0, 1), default=0.0, help="Leave out less sure pages.")
@click.option(
    "--min-relevance", type=Number(0, 1), default=0.0, help="Leave out pages further from the topic."
)
@click.option("--title", default="", help="The name of the site or concept scheme. Remembered.")
@db_option
def export(
    output: Path, form: str, category: str, min_confidence: float, min_relevance: float, title: str, db: Path
) -> None:
    """Write the directory to OUTPUT: a folder for a site, otherwise a file, or - for standard output.

    An earlier export is replaced only once the new one is complete.
    """
    from crawler.exports.output import replace_folder, replacing_file
    from crawler.store.database import StoreError

    to_stdout = str(output) == "-"
    if to_stdout and form == "site":
        raise InputError("A site is a folder, so it cannot go to standard output. Name a folder.")
    with crawler.Directory(db).listing(
        branch=category,
        min_confidence=min_confidence,
        min_relevance=min_relevance,
        title=title,
        keep_empty=form != "site",
    ) as listing:
        pieces = exports.pieces(form, listing)
        if form == "site":
            replace_folder(output, pieces)
        elif to_stdout:
            sys.stdout.buffer.writelines(map(str.encode, pieces))
        else:
            with replacing_file(output) as file:
                file.writelines(pieces)
    if title:
        with suppress(StoreError):  # a file that may only be read
            crawler.Directory(db).set_title(title, category)
    written = output / "index.html" if form == "site" else "standard output" if to_stdout else output
    say(f"Exported {counted(len(listing), listing.noun)} to {written}")


COMMANDS = [export]
