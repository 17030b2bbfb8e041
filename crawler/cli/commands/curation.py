"""`file`, `entry` and `reclassify`: editing the entries."""

from pathlib import Path

import click

import crawler
from classifier.errors import InputError
from crawler.cli.commands.common import RECLASSIFY_HINT, db_option, editor, json_option
from crawler.cli.console import say, show, show_json
from crawler.engine.options import MIN_RELEVANCE_HELP, Number
from crawler.messages import counted


@click.command()
@click.argument("arguments", metavar="URL... [CATEGORY]", nargs=-1)
@click.option("--off-topic", is_flag=True, help="Take the pages out of the directory instead.")
@click.option("--pattern", multiple=True, help="File the pages whose URLs are like this, such as '*/blog/*'.")
@click.option("--dry-run", is_flag=True, help="Only list the pages.")
@db_option
def file(
    arguments: tuple[str, ...], off_topic: bool, pattern: tuple[str, ...], dry_run: bool, db: Path
) -> None:
    """File crawled pages in a category. They stay there, and teach the model."""
    *urls, path = [*arguments, None] if off_topic or not arguments else arguments
    if not (urls or pattern) or not (off_topic or path) or "://" in (path or ""):
        raise click.UsageError("Give URLs or --pattern, and either a CATEGORY or --off-topic.")
    directory = editor(db)
    if off_topic and len(urls) > 1 and not any(mark in str(urls[-1]) for mark in ".:"):
        raise click.UsageError("Give either a CATEGORY or --off-topic.")
    matches = directory.matching(" ".join(pattern)) if pattern else {}
    if pattern and not matches:
        raise InputError(f"No stored page matches {' or '.join(pattern)}.")
    if dry_run:
        show("\n".join(map(str, [*urls, *matches.values()])))
        return
    reasons = directory.file_many([*filter(None, urls), *matches], path)
    say(RECLASSIFY_HINT)
    if path and (unlisted := [reason for reason in reasons if reason]):
        what = (
            "The page serves as an example, but is" if len(reasons) == 1 else f"{len(unlisted):,} of them are"
        )
        say(f"{what} not listed: {', '.join(sorted(set(unlisted)))}.")


@click.command()
@click.argument("url")
@click.option("--title")
@click.option("--summary")
@db_option
def entry(url: str, title: str | None, summary: str | None, db: Path) -> None:
    """Put an entry's title or summary in your own words. No crawl or refresh changes them afterwards."""
    editor(db).edit_entry(url, title=title, summary=summary)


@click.command()
@click.option("--min-relevance", type=Number(0, 1), help=MIN_RELEVANCE_HELP)
@db_option
@json_option
def reclassify(min_relevance: float | None, db: Path, as_json: bool) -> None:
    """Learn from your edits and file every stored page again, without the network."""
    directory = crawler.Directory(db)
    moved, listed = directory.reclassify(min_relevance), directory.status().listed
    if as_json:
        show_json([{"moved": moved, "listed": listed}])
    else:
        show(f"Moved {counted(moved, 'page')}. The directory lists {listed:,}.")
        say(directory.changes(1)[0])


COMMANDS = [file, entry, reclassify]
