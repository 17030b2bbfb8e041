"""`changes` and `undo`: what runs and edits have done, and taking edits back."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

import crawler
from classifier.errors import InputError
from crawler.cli.commands.common import db_option, json_option
from crawler.cli.console import say, show, show_json, show_table
from crawler.messages import minute

if TYPE_CHECKING:
    from crawler.store.changes import Change


@click.command()
@click.argument("number", type=int, required=False)
@click.option("--list", "as_list", is_flag=True, help="List all runs and edits instead, the latest first.")
@db_option
@json_option
def changes(number: int | None, as_list: bool, db: Path, as_json: bool) -> None:
    """Show the pages that the last run or edit added, moved and dropped; or the one with this NUMBER."""
    directory = crawler.Directory(db)
    found = [it for it in directory.changes(None if as_list or number else 1) if number in (None, it.id)]
    if number is not None and not found:
        raise InputError(f"There is no change {number}. `webgrove changes --list` shows their numbers.")
    if not found:
        say("No run or edit has been recorded yet.")
    elif as_list:
        _list(found, as_json)
    elif as_json:
        show_json({"change": move.verb, **move._asdict()} for move in directory.moves(found[0].id))
    else:
        change = found[0]
        show(f"{minute(change.made_at)}  {change}")
        for verb, paths in [("new", change.new_categories), ("removed", change.lost_categories)]:
            for path in paths:
                show(f"{verb:<8} {path}")
        for move in directory.moves(change.id):
            show(f"{move.verb:<8} {move.url}  ({' → '.join(filter(None, [move.source, move.target]))})")


@click.command()
@click.option("--to", "number", type=click.IntRange(1, 2**53), help="Undo this edit and all after it.")
@click.option("--list", "as_list", is_flag=True, help="Only list the edits that can be undone.")
@db_option
@json_option
def undo(number: int | None, as_list: bool, db: Path, as_json: bool) -> None:
    """Take back the last edit. Run it again for the one before."""
    directory = crawler.Directory(db)
    if as_list:
        _list([it for it in directory.changes() if it.can_undo], as_json)
        return
    done = directory.undo(number)
    if as_json:
        show_json(it._asdict() for it in done)
    else:
        show("\n".join(map(str, done)))


def _list(found: Sequence["Change"], as_json: bool) -> None:
    if as_json:
        show_json(it._asdict() for it in found)
    else:
        rows = ((it.id, minute(it.made_at), f"{it}{' (undone)' * it.is_undone}") for it in found)
        show_table(["Number", "Time", "Change"], rows)


COMMANDS = [changes, undo]
