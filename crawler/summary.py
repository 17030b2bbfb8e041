"""How a crawl stands, in words."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from crawler.commands.common import DEFAULT_DB
from crawler.console import counted, say
from crawler.store.categories import load_tree, page_counts
from crawler.store.database import Database
from crawler.store.pages import sample_ids
from crawler.store.seeds import categories_without_examples, failed_seeds
from crawler.store.status import Status, load_status

if TYPE_CHECKING:
    from crawler.crawl import Crawl

SHOWN = 8  # reasons or problems of one kind
TREE_LINES = 30


class TreeRow(NamedTuple):
    path: str
    origin: str
    pages: int  # directly here
    total: int  # here and below


def tree_rows(db: Database) -> list[TreeRow]:
    tree, counts = load_tree(db), Counter(page_counts(db))
    totals = counts.copy()
    for category in reversed(list(tree)):
        totals[category.parent] += totals[category.id]
    rows = [TreeRow(tree.path(it.id), it.origin, counts[it.id], totals[it.id]) for it in tree]
    return sorted(rows, key=lambda row: row.path.casefold().split("/"))


def tree_lines(rows: Sequence[TreeRow]) -> Iterator[str]:
    width = len(f"{max((row.total for row in rows), default=0):,}")
    for row in rows:
        *above, name = row.path.split("/")
        yield f"{row.total:>{width},}  {'  ' * len(above)}{name}{' (grown)' if row.origin == 'grown' else ''}"


def status_lines(status: Status) -> Iterator[str]:
    categories = counted(status.categories, "category", "categories")
    grown = f" ({status.grown:,} grown)" if status.grown else ""
    pages, hosts = counted(status.pages, "page"), counted(status.hosts, "host")
    yield f"Listed:       {status.listed:,} of {pages}, from {hosts}"
    yield f"Tree:         {categories}{grown}"
    if status.unlisted:
        yield f"Left out:     {_reasons(status.unlisted)}"
    if status.unfetched:
        yield f"Not fetched:  {_reasons(status.unfetched)}"
    yield f"Waiting:      {counted(status.waiting, 'link')}"


def say_summary(crawl: "Crawl") -> None:
    db, status, rows = crawl.db, load_status(crawl.db), tree_rows(crawl.db)
    while len(rows) > TREE_LINES and (depth := max(row.path.count("/") for row in rows)):
        rows = [row for row in rows if row.path.count("/") < depth]
    say("\n".join(["", *tree_lines(rows[:TREE_LINES]), "", *status_lines(status), ""]))
    say_problems(db)
    say(_ending(crawl, status))
    where = "" if str(crawl.options.db) == DEFAULT_DB else f" --db {shlex.quote(str(crawl.options.db))}"
    if crawl.options.worker:
        say("Combine the workers' files with: webgrove merge FILE…")
    else:
        say(f"Browse the directory with: webgrove serve{where}")
        if status.categories and sample_ids(db, 1):
            say(f"Make it more exact by answering a few questions: webgrove review{where}")


def say_problems(db: Database) -> None:
    _say_some([f"Seed {url}: {reason}." for url, reason in failed_seeds(db)])
    _say_some(
        [
            f"{path} has no examples, so it is known by its name alone. Give it another seed."
            for path in categories_without_examples(db)
        ]
    )


def _ending(crawl: "Crawl", status: Status) -> str:
    from crawler.frontier.intake import WEAK
    from crawler.scope import OUTSIDE

    made = f"Made {counted(crawl.frontier.requests, 'request')}"
    if status.waiting and crawl.is_spent:
        return f"{made}, as many as max_pages allows. Run the same command to continue."
    if not status.categories:
        return f"{made}. No seed had text to learn from: try pages that are articles on your topic."
    if status.waiting or status.deferred:
        return f"{made}. Some links wait for hosts that do not answer: run the same command later."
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
