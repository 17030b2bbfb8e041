"""`refresh`: revisit the listed pages."""

from collections import Counter
from pathlib import Path

import click

from crawler.cli.commands.common import db_option, editor, json_option
from crawler.cli.console import say, show, show_json
from crawler.engine.options import PROXY_HELP, Number
from crawler.messages import tally_of, with_progress


@click.command()
@click.option("--category", default="", metavar="PATH", help="Only this and what is below it.")
@click.option("--hosts", help="Only these hosts and their subdomains.  [default: as in the last crawl]")
@click.option("--delay", type=Number(0), default=1.0, help="Least seconds between requests to a host.")
@click.option("--retire-after", type=click.IntRange(1), default=3, help="Failed refreshes in a row.")
@click.option("--proxy", help=PROXY_HELP)
@db_option
@json_option
def refresh(
    category: str,
    hosts: str | None,
    delay: float,
    retire_after: int,
    proxy: str | None,
    db: Path,
    as_json: bool,
) -> None:
    """Revisit the listed pages: update those that changed, retire dead links and queue new ones."""
    from crawler.cli.crawling import crawling

    tally: Counter[str] = Counter()
    findings = editor(db).refresh(category, hosts=hosts, delay=delay, retire_after=retire_after, proxy=proxy)
    with crawling():
        for finding in with_progress(findings, "Pages revisited"):
            tally[finding.status] += 1
            if as_json:
                show_json([finding._asdict()])
            elif finding.status != "unchanged":
                show(
                    f"{finding.status:<9} {finding.url}" + (f"  ({finding.detail})" if finding.detail else "")
                )
    if tally:
        say(f"Done: {tally_of(tally)}.")
    if tally["new"]:
        say("The next `webgrove crawl` fetches the new links.")


COMMANDS = [refresh]
