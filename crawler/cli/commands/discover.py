"""`discover`: a seed file from a few words."""

import shlex
from itertools import count
from pathlib import Path
from typing import Any

import click

from classifier.errors import InputError, WebgroveError
from crawler.cli.commands.common import json_option
from crawler.cli.console import say, show_json, show_table
from crawler.engine.options import DEFAULT_DB, PROXY_HELP, Number
from crawler.messages import counted, file_stem

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("words", metavar="[TOPIC]", nargs=-1)
@click.option("-o", "--output", type=FILE, help="The seed file to write.  [default: named after the topic]")
@click.option("--db", type=FILE, help=f"A directory to find more for.  [default: {DEFAULT_DB}, if no TOPIC]")
@click.option("--searxng", metavar="URL", help="Ask this SearXNG instance. Also WEBGROVE_SEARXNG.")
@click.option("--wiki", metavar="URL", help="Ask this MediaWiki's api.php. Also WEBGROVE_WIKI.")
@click.option("--language", help="Of the Wikipedia or the search, such as de.  [default: your locale's]")
@click.option("--limit", type=click.IntRange(1, 500), default=20, help="How many seeds to keep.")
@click.option("--hosts", help="Look only at results on these hosts and their subdomains.")
@click.option("--contact", help="A URL or address for the user agent. Also WEBGROVE_CONTACT.")
@click.option("--proxy", help=PROXY_HELP)
@click.option("--delay", type=Number(0), default=1.0, help="Least seconds between requests to a host.")
@json_option
def discover(
    words: tuple[str, ...], output: Path | None, db: Path | None, as_json: bool, **options: Any
) -> None:
    """Ask a search service for seeds, and write them to a file for you to look over.

    This sends TOPIC, or the terms of a directory's categories, to Wikipedia or to the service that you name.
    """
    from crawler.discovery.finding import discover
    from crawler.engine.process import tuned
    from crawler.exports.csv import csv_line

    topic = " ".join(words)
    if not (words or db or Path(DEFAULT_DB).exists()):
        raise InputError("Give a topic, such as 'urban beekeeping', or a directory with --db.")
    db = db or (None if words else Path(DEFAULT_DB))
    output = output or _unused(file_stem(topic.lower()) or "more-seeds")
    if output.exists() or not output.parent.is_dir():
        problem = "exists, and was left alone" if output.exists() else "is in a folder that does not exist"
        raise InputError(f"{output} {problem}. Name another file with --output.")
    with tuned():
        found = discover(topic, db=db, **options)
    if not found:
        raise WebgroveError("Nothing on the topic was found. Try fewer or other words, or another service.")
    with output.open("x", encoding="utf-8-sig", newline="") as file:
        file.writelines(map(csv_line, [("url", "category", "title"), *(it[:3] for it in found)]))
    if as_json:
        show_json(it._asdict() for it in found)
    else:
        show_table(["Category", "Title", "URL"], ((it.category, it.title[:60], it.url) for it in found))
    command = shlex.join(["crawl", str(output), *(["--db", str(db)] if db else [])])
    say(
        f"\nWrote {counted(len(found), 'seed')} to {output}. Delete those that you do not want, and then run:"
    )
    say(f"webgrove {command}")


def _unused(stem: str) -> Path:
    paths = (Path(f"{stem}{f'-{number}' * (number > 1)}.csv") for number in count(1))
    return next(path for path in paths if not path.exists())


COMMANDS = [discover]
