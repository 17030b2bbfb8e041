"""`category …`, `file` and `reclassify`: editing the directory."""

from pathlib import Path

import click

import crawler
from classifier.tree import split_path
from crawler.cli.commands.common import db_option, json_option
from crawler.cli.console import say, show, show_json, show_table
from crawler.engine.options import MIN_RELEVANCE_HELP, Number
from crawler.messages import counted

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
    directory = crawler.Directory(db)
    before, added = directory.tree(), directory.add_category(path, description)
    say(f"{'Added' if len(directory.tree()) > len(before) else 'Described'} {added}. {RECLASSIFY_HINT}")


@category.command()
@click.argument("path", metavar="CATEGORY")
@click.argument("name")
@db_option
def rename(path: str, name: str, db: Path) -> None:
    """Give a category another name. Seeds may go on using the old one."""
    directory, id, old = _category(db, path)
    *above, last = split_path(name) or [""]
    is_whole_path = "/".join(above).casefold() == old.rpartition("/")[0].casefold()
    say(f"Renamed {old} to {directory.rename_category(id, last if is_whole_path else name)}.")


@category.command()
@click.argument("path", metavar="CATEGORY")
@click.argument("parent")
@db_option
def move(path: str, parent: str, db: Path) -> None:
    """Move a category and all below it under PARENT; / is the top."""
    directory, id, old = _category(db, path)
    say(f"Moved {old} to {directory.move_category(id, parent)}.")


@category.command()
@click.argument("path", metavar="CATEGORY")
@click.argument("target")
@db_option
def merge(path: str, target: str, db: Path) -> None:
    """Give TARGET the pages, examples and children of a category, which then ceases to be."""
    directory, id, old = _category(db, path)
    say(f"Merged {old} into {directory.merge_category(id, target)}.")


@category.command()
@click.argument("path", metavar="CATEGORY")
@db_option
def remove(path: str, db: Path) -> None:
    """Remove a category and its examples for good. Its pages and children go to its parent."""
    directory, id, old = _category(db, path)
    pages = counted(next(it.pages for it in directory.categories() if it.path == old), "page")
    if parent := directory.remove_category(id):
        say(f"Removed {old}, and moved {pages} to {parent}.")
    else:
        say(f"Removed {old}, with {pages} now unlisted until `webgrove reclassify` or a crawl.")


@category.command("show")
@click.argument("path", metavar="CATEGORY")
@click.option("--terms", "count", type=click.IntRange(1, 1000), default=20, help="How many terms to list.")
@db_option
@json_option
def show_category(path: str, count: int, db: Path, as_json: bool) -> None:
    """Show a category's characteristic terms and their weights, and why it was grown."""
    directory, id, path = _category(db, path)
    tree, terms, evidence = directory.tree(), directory.terms(id, count), directory.evidence(id)
    pages = next(it.total for it in directory.categories() if it.path == path)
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
    if off_topic == (path is not None):
        raise click.UsageError("Give either a CATEGORY or --off-topic.")
    directory, id, path = (crawler.Directory(db), None, "") if path is None else _category(db, path)
    reason = directory.file(url, id)
    say(f"Filed {url} {f'in {path}' if id else 'as off topic'}. {RECLASSIFY_HINT}")
    if id and reason:
        say(f"The page serves as an example, but is not listed: {reason}.")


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


def _category(db: Path, typed: str) -> "tuple[crawler.Directory, int, str]":
    """The directory, and the id and whole path of the category that the user means."""
    tree = (directory := crawler.Directory(db)).tree()
    return directory, (id := tree.find(typed)), tree.path(id)


COMMANDS = [category, file, reclassify]
