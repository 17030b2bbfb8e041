"""`review`: the user answers questions, one key each."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

import crawler
from classifier.errors import InputError
from crawler.cli.commands.common import db_option, json_option
from crawler.cli.console import say, show, show_json
from crawler.messages import counted

if TYPE_CHECKING:
    from classifier.tree import CategoryTree
    from crawler.directory.review import Question, Review

YES, NO, OTHER, SKIP, UNDO, QUIT = "y", "n", "c", "s", "u", "q"


@click.command()
@click.option("--limit", type=click.IntRange(1, 1000), default=20, help="How many pages to ask about.")
@db_option
@json_option
def review(limit: int, db: Path, as_json: bool) -> None:
    """Answer questions about doubtful pages. Each answer carries over to pages like it.

    With --json the questions are only printed, and `webgrove file` answers them.
    """
    with crawler.Directory(db).review(answering=not as_json) as session:
        if as_json:
            show_json(_as_row(question, session.models.tree) for question in session.questions(limit))
            return
        if answers := _ask(session, limit):
            moved, listed = session.apply(), crawler.Directory(db).status().listed
            show(
                f"\nLearnt from {counted(answers, 'answer')}, and moved {counted(moved, 'other page')}."
                f" The directory lists {listed:,}."
            )
        if waiting := [it.name for it in crawler.Directory(db).suggestions()]:
            show(f"`webgrove category suggestions` has more to review: {', '.join(waiting)}.")
        if quality := session.quality():
            precision, recall = (min(5 * round(20 * share), 95) for share in quality)
            show(
                f"Roughly {precision}% of the entries are on topic, "
                f"and {recall}% of the on-topic pages are listed."
            )


def _as_row(question: Question, tree: CategoryTree) -> dict[str, object]:
    return {
        "url": question.url,
        "title": question.title,
        "description": question.description,
        "category": tree.path(question.categories[0]),
        "relevance": round(question.relevance, 4),
        "listed": question.is_listed,
    }


def _ask(session: Review, limit: int) -> int:
    """Returns the number of answers. Each is saved at once."""
    skipped: set[int] = set()
    answers, tree = 0, session.models.tree
    while answers < limit:
        if not (questions := session.questions(1, skipped)):
            show("There is no page left to ask about.")
            break
        (question,) = questions
        choices = {YES: question.categories[0]} | {
            str(n): id for n, id in enumerate(question.categories[1:], 1)
        }
        show(f"\n[{answers + 1}/{limit}] {question.title}\n{question.url}\n{question.description}")
        show(f"It is {'listed' if question.is_listed else 'left out'} now. Where does it belong?\n")
        for key, id in choices.items():
            show(f"  {key}  {tree.path(id)}")
        show(
            f"  {NO}  off topic    {OTHER}  another category    {SKIP}  skip    {UNDO}  undo    {QUIT}  quit"
        )
        key = _read_key({*choices, NO, OTHER, SKIP, QUIT, *UNDO * bool(answers)})
        if key == QUIT:
            break
        category = _read_category(tree) if key == OTHER else choices.get(key)
        if category or key == NO:
            session.answer(question, category)
            show(f"Filed in {tree.path(category)}." if category else "Filed as off topic.")
            answers += 1
        elif key == SKIP:
            skipped.add(question.page_id)
        elif key == UNDO:
            show(f"{session.undo()}.")
            answers -= 1
    return answers


def _read_key(allowed: set[str]) -> str:
    """One of these keys, without Enter. The end of the input, or Ctrl-C, quits."""
    while True:
        try:
            key = click.getchar() if sys.stdin.isatty() else sys.stdin.read(1)
        except (KeyboardInterrupt, EOFError):
            return QUIT
        if not key or key.lower() in allowed:
            return key.lower() or QUIT


def _read_category(tree: CategoryTree) -> int | None:
    try:
        typed = input("Category: ").strip()
        return tree.find(typed) if typed else None
    except InputError as error:
        say(error)
    except (KeyboardInterrupt, EOFError):
        pass
    return None


COMMANDS = [review]
