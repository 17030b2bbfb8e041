"""`refresh`: revisit the listed pages."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from crawler.commands.common import db_option, json_option
from crawler.console import counted, say, show, show_json
from crawler.options import Number

if TYPE_CHECKING:
    from crawler.refresh import Finding

PROGRESS_EVERY = 500  # findings


@click.command()
@click.option("--category", default="", metavar="PATH", help="Only this and what is below it.")
@click.option("--hosts", help="Only these hosts and their subdomains.  [default: as in the last crawl]")
@click.option("--delay", type=Number(0), default=1.0, help="Least seconds between requests to a host.")
@click.option("--retire-after", type=click.IntRange(1), default=3, help="Failed refreshes in a row.")
@db_option
@json_option
def refresh(
    category: str, hosts: str | None, delay: float, retire_after: int, db: Path, as_json: bool
) -> None:
    """Revisit the listed pages: update those that changed, retire dead links and queue new ones."""
    from crawler.judge import Judge
    from crawler.listing import Listing
    from crawler.refresh import Refresh
    from crawler.scope import typed_hosts
    from crawler.store.database import open_database
    from crawler.store.revisits import due_pages
    from crawler.store.settings import get_setting

    tally: Counter[str] = Counter()

    def report(finding: Finding) -> None:
        tally[finding.status] += 1
        if as_json:
            show_json([finding._asdict()])
        elif finding.status != "unchanged":
            show(f"{finding.status:<9} {finding.url}" + (f"  ({finding.detail})" if finding.detail else ""))
        if tally.total() % PROGRESS_EVERY == 0:
            say(f"So far: {_summary(tally)}")

    with open_database(db, exclusive=True) as database:
        allowed = get_setting(database, "hosts", []) if hosts is None else typed_hosts(hosts)
        pages = due_pages(database, Listing(database, branch=category).categories())
        say(f"Revisiting {counted(len(pages), 'page')}.")
        if pages:
            Refresh(database, Judge.load(database), allowed, retire_after).run(pages, delay, report)
            say(f"Done: {_summary(tally)}")
    if tally["new"]:
        say("The next `webgrove crawl` fetches the new links.")


def _summary(tally: Counter[str]) -> str:
    return ", ".join(f"{count:,} {status}" for status, count in tally.most_common()) + "."


COMMANDS = [refresh]
