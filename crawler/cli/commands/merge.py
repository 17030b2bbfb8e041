"""`merge`: several crawls of one tree as one directory."""

from dataclasses import asdict
from pathlib import Path

import click

import crawler
from crawler.cli.commands.common import db_option, json_option
from crawler.cli.console import say, show, show_json
from crawler.engine.options import Number
from crawler.messages import counted


@click.command()
@click.argument(
    "sources", metavar="DB...", nargs=-1, required=True, type=click.Path(dir_okay=False, path_type=Path)
)
@click.option("--growth", type=Number(0), default=1.0, help="How eagerly categories grow; 0 is never.")
@db_option
@json_option
def merge(sources: tuple[Path, ...], growth: float, db: Path, as_json: bool) -> None:
    """Combine crawls of one tree, such as workers' files, into --db.

    The files are only read, and --db may be new or hold a crawl. Where edits conflict, --db wins,
    and then the file that is named first.
    """
    from crawler.cli.summary import status_lines

    contributions = crawler.Directory(db).merge(sources, growth)
    if as_json:
        show_json(map(asdict, contributions))
        return
    for it in contributions:
        news = f"{counted(it.pages, 'new page')}, {counted(it.duplicates, 'duplicate')}"
        show(f"{it.source}: {news if it.changed else 'nothing new'}")
        for conflict in it.conflicts:
            show(f"  Conflict: {conflict}")
    if any(it.changed for it in contributions):
        say(crawler.Directory(db).changes(1)[0])
    if any(it.conflicts for it in contributions):
        say(f"In a conflict {db} wins, and then the file that is named first.")
    show("\n".join(["", *status_lines(crawler.Directory(db).status())]))


COMMANDS = [merge]
