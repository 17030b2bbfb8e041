"""`category …`, `file` and `reclassify`: editing the directory."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from classifier.errors import InputError
from classifier.tree import ROOT, CategoryTree, split_path
from crawler.commands.common import db_option, json_option
from crawler.console import counted, say, show, show_json, show_table
from crawler.options import MIN_RELEVANCE_HELP, Number

if TYPE_CHECKING:
    from crawler.store.database import Database

RECLASSIFY_HINT = "Other pages follow at the next crawl, or now with `webgrove reclassify`."


@click.group()
def category() -> None:
    """Edit the tree, or look into a category.

    CATEGORY is a path such as Science/Biology/Birds, or just its end if that is unique.
    """


@category.command()
@click.argument("path")
@click.option("--description", default="", help="What belongs there. It teaches a category with no examples.")
@db_option
def add(path: str, description: str, db: Path) -> None:
    """Add a category with any missing parents, or describe one that exists."""
    from crawler.curation import add_category

    with _directory(db) as (database, tree):
        id = add_category(database, path, description)
        say(f"{'Described' if id in tree else 'Added'} {_path(database, id)}. {RECLASSIFY_HINT}")


@category.command()
@click.argument("path", metavar="CATEGORY")
@click.argument("name")
@db_option
def rename(path: str, name: str, db: Path) -> None:
    """Give a category another name. Seeds may go on using the old one."""
    from crawler.curation import rename_category

    with _directory(db) as (database, tree):
        id = tree.find(path)
        *above, last = split_path(name) or [""]
        keeps_parent = "/".join(above).casefold() == tree.path(tree[id].parent).casefold()
        rename_category(
            database, id, last if keeps_parent else name
        )  # the whole new path is as good as a name
        say(f"Renamed {tree.path(id)} to {_path(database, id)}.")


@category.command()
@click.argument("path", metavar="CATEGORY")
@click.argument("parent")
@db_option
def move(path: str, parent: str, db: Path) -> None:
    """Move a category and all below it under PARENT; / is the top."""
    from crawler.curation import move_category

    with _directory(db) as (database, tree):
        id = tree.find(path)
        move_category(database, id, tree.find(parent) if split_path(parent) else ROOT)
        say(f"Moved {tree.path(id)} to {_path(database, id)}.")


@category.command()
@click.argument("path", metavar="CATEGORY")
@click.argument("target")
@db_option
def merge(path: str, target: str, db: Path) -> None:
    """Give TARGET the pages, examples and children of a category, which then ceases to be."""
    from crawler.curation import merge_categories

    with _directory(db) as (database, tree):
        source_id, target_id = tree.find(path), tree.find(target)
        merge_categories(database, source_id, target_id)
        say(f"Merged {tree.path(source_id)} into {tree.path(target_id)}.")


@category.command()
@click.argument("path", metavar="CATEGORY")
@db_option
def remove(path: str, db: Path) -> None:
    """Remove a category and its examples for good. Its pages and children go to its parent."""
    from crawler.curation import remove_category
    from crawler.store.categories import page_counts

    with _directory(db) as (database, tree):
        id = tree.find(path)
        pages = counted(page_counts(database).get(id, 0), "page")
        remove_category(database, id)
        if tree[id].parent == ROOT:
            say(f"Removed {tree.path(id)}, with {pages} now unlisted until `webgrove reclassify` or a crawl.")
        else:
            say(f"Removed {tree.path(id)}, and moved {pages} to {tree.path(tree[id].parent)}.")


@category.command("show")
@click.argument("path", metavar="CATEGORY")
@click.option("--terms", "count", type=click.IntRange(1, 1000), default=20, help="How many terms to list.")
@db_option
@json_option
def show_category(path: str, count: int, db: Path, as_json: bool) -> None:
    """Show a category's characteristic terms and their weights, and why it was grown."""
    from crawler.curation import characteristic_terms
    from crawler.store.categories import page_counts
    from crawler.store.curation import load_evidence

    with _directory(db) as (database, tree):
        id, counts = tree.find(path), page_counts(database)
        terms, evidence = characteristic_terms(database, id, count), load_evidence(database, id)
    pages = sum(counts.get(below, 0) for below in tree.subtree(id))
    children = [tree[child].name for child in tree.children(id)]
    if as_json:
        about = {
            "id": id,
            "path": tree.path(id),
            "origin": tree[id].origin,
            "description": tree[id].description,
        }
        weights = [{"term": term, "weight": weight} for term, weight in terms]
        show_json(
            [{**about, "pages": pages, "children": children, "terms": weights, "evidence": evidence or None}]
        )
        return
    show(f"{tree.path(id)} ({tree[id].origin}, {counted(pages, 'page')})")
    for line in filter(None, [tree[id].description, children and f"Below it: {', '.join(children)}"]):
        show(line)
    if terms:
        show()
        show_table(["Term", "Weight"], [(term, f"{weight:.2f}") for term, weight in terms])
    if evidence:
        show(
            f"\nGrown from {counted(evidence['size'], 'page')} about {', '.join(evidence['terms'])}, such as:"
        )
        for page in evidence["pages"]:
            show(f"  {page['title']}  {page['url']}")


@click.command()
@click.argument("url")
@click.argument("path", metavar="[CATEGORY]", required=False)
@click.option("--off-topic", is_flag=True, help="Take the page out of the directory instead.")
@db_option
def file(url: str, path: str | None, off_topic: bool, db: Path) -> None:
    """File a crawled page in a category. It stays there, and becomes an example."""
    from crawler.curation import file_page
    from crawler.store.curation import exclusion

    if off_topic == (path is not None):
        raise click.UsageError("Give either a CATEGORY or --off-topic.")
    with _directory(db) as (database, tree):
        page, id = _crawled_page(database, url), None if path is None else tree.find(path)
        file_page(database, page, id)
        say(f"Filed {url} {'as off topic' if id is None else 'in ' + tree.path(id)}. {RECLASSIFY_HINT}")
        if id and (reason := exclusion(database, page)):
            say(f"The page serves as an example, but is not listed: {reason}.")


@click.command()
@click.option("--min-relevance", type=Number(0, 1), help=MIN_RELEVANCE_HELP)
@db_option
@json_option
def reclassify(min_relevance: float | None, db: Path, as_json: bool) -> None:
    """Learn from your edits and file every stored page again, without the network."""
    from crawler.filing import refile
    from crawler.judge import Judge
    from crawler.store.categories import page_counts
    from crawler.store.database import open_database
    from crawler.store.settings import set_setting

    with open_database(db, exclusive=True) as database:
        if min_relevance is not None:
            set_setting(database, "min_relevance", min_relevance)
        moved = refile(database, Judge.train(database))
        listed = sum(page_counts(database).values())
    if as_json:
        show_json([{"moved": moved, "listed": listed}])
    else:
        show(f"Moved {counted(moved, 'page')}. The directory lists {listed:,}.")


@contextmanager
def _directory(path: Path) -> Iterator[tuple[Database, CategoryTree]]:
    from crawler.store.categories import load_tree
    from crawler.store.database import open_database

    with open_database(path) as database:
        yield database, load_tree(database)


def _path(db: Database, id: int) -> str:
    from crawler.store.categories import load_tree

    return load_tree(db).path(id)


def _crawled_page(db: Database, typed: str) -> int:
    from crawler.store.pages import page_id
    from crawler.urls import typed_url, url_key

    url = typed_url(typed)
    spellings = [url] if "://" in typed else [url, url.replace("https:", "http:", 1)]
    for spelling in spellings:
        if id := page_id(db, url_key(spelling)):
            return id
    raise InputError(f"No page from {url} is stored. `webgrove explain` says why; a seed is always fetched.")


COMMANDS = [category, file, reclassify]
