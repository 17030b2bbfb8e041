"""How a crawl stands, in words."""

import shlex
import shutil
import sysconfig
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.cli.console import say
from crawler.directory.api import Directory
from crawler.directory.listing import Branch
from crawler.engine.options import DEFAULT_DB
from crawler.items import OUTSIDE, WEAK
from crawler.messages import counted
from crawler.store.status import Status

if TYPE_CHECKING:
    from crawler.engine.runner import CrawlResult

SHOWN = 8  # reasons or problems of one kind
TREE_LINES = 30


def tree_lines(rows: Sequence[Branch]) -> Iterator[str]:
    width = len(f"{max((row.total for row in rows), default=0):,}")
    for row in rows:
        *above, name = row.path.split("/")
        yield f"{row.total:>{width},}  {'  ' * len(above)}{name}{' (grown)' if row.origin == 'grown' else ''}"


def status_lines(status: Status) -> Iterator[str]:
    categories = counted(status.categories, "category", "categories")
    grown = f" ({status.grown:,} grown)" if status.grown else ""
    pages, hosts = counted(status.pages, "page"), counted(status.hosts, "host")
    if status.entries == "sites":
        yield f"Listed:       {counted(status.listed, 'site')}, judged by {pages}"
    else:
        yield f"Listed:       {status.listed:,} of {pages}, from {hosts}"
    yield f"Tree:         {categories}{grown}"
    if status.unlisted:
        yield f"Left out:     {_reasons(status.unlisted)}"
    if status.unfetched:
        yield f"Not fetched:  {_reasons(status.unfetched)}"
    yield f"Waiting:      {counted(status.waiting, 'link')}"


def say_summary(result: "CrawlResult", is_worker: bool = False) -> None:
    from crawler.engine.browser import GET_A_BROWSER, find_chromium

    status, rows = result.status, Directory(result.db).categories()
    while len(rows) > TREE_LINES and (depth := max(row.path.count("/") for row in rows)):
        rows = [row for row in rows if row.path.count("/") < depth]
    say("\n".join(["", *tree_lines(rows[:TREE_LINES]), "", *status_lines(status), ""]))
    _say_some([f"Seed {url}: {reason}." for url, reason in result.failed_seeds.items()])
    _say_some(
        [
            f"{path} has no examples, so it is known by its name alone. Give it another seed."
            for path in result.categories_without_examples
        ]
    )
    _say_some([f"{host} {cause}, so its links wait." for host, cause in result.paused_hosts.items()])
    if shells := status.shells:
        advice = (
            "Crawl again with --render auto." if find_chromium() else f"{GET_A_BROWSER} Then crawl again."
        )
        say(f"{counted(shells, 'page needs', 'pages need')} a browser to be read. {advice}")
    say(result.change)
    if names := [it.name for it in Directory(result.db).suggestions()]:
        say(f"Not listed until you review them, since they fit no category: {', '.join(names)}.")
    say(_ending(result, status))
    where = "" if str(result.db) == DEFAULT_DB else f" --db {shlex.quote(str(result.db))}"
    if is_worker:
        say(f"Combine the workers' files with: {_program()} merge FILE…")
    else:
        say(f"Browse the directory with: {_program()} serve{where}")
        if status.categories and status.pages > 1:
            say(f"Make it more exact by answering a few questions: {_program()} review{where}")


def _program() -> str:
    """What to type for this very webgrove, which may be in a virtual environment that is not active."""
    if not (ours := shutil.which("webgrove", path=sysconfig.get_path("scripts"))):
        return "webgrove"
    if (found := shutil.which("webgrove")) and Path(found).samefile(ours):
        return "webgrove"
    is_below = Path(ours).is_relative_to(Path.cwd()) and Path(ours).parent != Path.cwd()
    return shlex.quote(str(Path(ours).relative_to(Path.cwd())) if is_below else ours)


def _ending(result: "CrawlResult", status: Status) -> str:
    made = f"Made {counted(result.requests, 'request')}"
    if status.waiting and result.is_spent:
        return f"{made}, as many as max_pages allows. Run the same command to continue."
    if status.waiting and result.is_out_of_time:
        return f"{made} before max_time was up. Run the same command to continue."
    if not status.categories:
        return f"{made}. No seed had text to learn from: try pages that are articles on your topic."
    if status.waiting or status.deferred:
        return f"{made}. Some links wait for hosts that fail or want a pause: run the same command later."
    remedies = {WEAK: "lower min_score", OUTSIDE: "allow more hosts"}
    tips = ["add seeds", *(tip for reason, tip in remedies.items() if reason in status.unfetched)]
    return f"{made}, and no promising link is left. To find more, {' or '.join(tips)}."


def _reasons(counts: Mapping[str, int]) -> str:
    common = Counter(counts).most_common()
    rest = sum(count for _, count in common[SHOWN:])
    return ", ".join(f"{count:,} {reason}" for reason, count in [*common[:SHOWN], ("other", rest)] if count)


def _say_some(lines: Sequence[str]) -> None:
    for line in lines[:SHOWN]:
        say(line)
    if len(lines) > SHOWN:
        say(f"… and {len(lines) - SHOWN:,} more like these.")
