"""`category …`: editing the tree."""

from pathlib import Path

import click

import crawler
from classifier.tree import split_path
from crawler.cli.commands.common import RECLASSIFY_HINT, db_option, editor, json_option
from crawler.cli.console import say, show, show_json, show_table
from crawler.messages import counted

off_topic_option = click.option("--off-topic", is_flag=True, help="File its pages as off topic.")


@click.group()
def category() -> None:
    """Edit the tree, or look into a category. `webgrove undo` takes any edit back.

    CATEGORY is a path such as Science/Biology/Birds, or just its end if that is unique.
    """


@category.command()
@click.argument("path")
@click.option("--description", default="", help="What belongs there. It teaches a category with no examples.")
@db_option
def add(path: str, description: str, db: Path) -> None:
    """Add a category with any missing parents, or describe one that exists."""
    editor(db).add_category(path, description)
    say(RECLASSIFY_HINT)


@category.command()
@click.argument("path", metavar="CATEGORY")
@click.argument("description")
@db_option
def describe(path: str, description: str, db: Path) -> None:
    """Say what belongs in a category. An empty DESCRIPTION takes it away."""
    editor(db).describe_category(path, description)


@category.command()
@click.argument("path", metavar="CATEGORY")
@click.argument("name")
@db_option
def rename(path: str, name: str, db: Path) -> None:
    """Give a category another name. Seeds may go on using the old one."""
    tree = (directory := editor(db)).tree()
    *above, last = split_path(name) or [""]
    is_whole_path = "/".join(above).casefold() == tree.path(tree[id := tree.find(path)].parent).casefold()
    directory.rename_category(id, last if is_whole_path else name)


@category.command()
@click.argument("path", metavar="CATEGORY")
@click.argument("parent")
@db_option
def move(path: str, parent: str, db: Path) -> None:
    """Move a category and all below it under PARENT; / is the top."""
    editor(db).move_category(path, parent)


@category.command()
@click.argument("path", metavar="CATEGORY")
@click.argument("target")
@db_option
def merge(path: str, target: str, db: Path) -> None:
    """Give TARGET the pages, examples and children of a category, which then ceases to be."""
    editor(db).merge_category(path, target)


@category.command()
@click.argument("path", metavar="CATEGORY")
@off_topic_option
@db_option
def remove(path: str, off_topic: bool, db: Path) -> None:
    """Remove a category. Its pages are filed elsewhere, starting with its parent, unless --off-topic."""
    if not editor(db).remove_category(path, off_topic=off_topic) and not off_topic:
        say("Its pages are not listed until `webgrove reclassify` or a crawl finds them another category.")
    if not off_topic:
        say("If its pages are off topic, run `webgrove undo`, and remove it with --off-topic.")


@category.command()
@click.argument("path", metavar="CATEGORY")
@db_option
def keep(path: str, db: Path) -> None:
    """Approve a grown category, which then leaves the review queue."""
    editor(db).keep_category(path)


@category.command()
@db_option
@json_option
def suggestions(db: Path, as_json: bool) -> None:
    """List the groups of pages that fit no category. They are not published until you decide."""
    found = crawler.Directory(db).suggestions()
    if as_json:
        show_json(it._asdict() for it in found)
        return
    for it in found:
        show(f"{it.name} ({counted(it.pages, 'page')}, nearest to {it.evidence['home']})")
        for page in it.evidence["pages"]:
            show(f"  {page['title']}  {page['url']}")
    say("Decide with `webgrove category accept NAME` or `decline NAME`." if found else "There are none.")


@category.command()
@click.argument("suggestion")
@click.option("--parent", metavar="CATEGORY", help="Where it goes.  [default: the top]")
@click.option("--name", default="", help="Another name for it.")
@db_option
def accept(suggestion: str, parent: str | None, name: str, db: Path) -> None:
    """Make a category of a suggestion."""
    editor(db).accept_suggestion(suggestion, parent, name)


@category.command()
@click.argument("suggestion")
@off_topic_option
@db_option
def decline(suggestion: str, off_topic: bool, db: Path) -> None:
    """Turn a suggestion down. Its pages are listed in the nearest categories, unless --off-topic."""
    editor(db).decline_suggestion(suggestion, off_topic=off_topic)


@category.command("show")
@click.argument("path", metavar="CATEGORY")
@click.option("--terms", "count", type=click.IntRange(1, 1000), default=20, help="How many terms to list.")
@db_option
@json_option
def show_category(path: str, count: int, db: Path, as_json: bool) -> None:
    """Show a category's characteristic terms and their weights, and why it was grown."""
    tree = (directory := crawler.Directory(db)).tree()
    path = tree.path(id := tree.find(path))
    terms, evidence = directory.terms(id, count), directory.evidence(id)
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


COMMANDS = [category]
