"""`explain`: why a URL was filed, pruned or skipped."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

import crawler
from crawler.cli.commands.common import db_option, json_option
from crawler.cli.console import show, show_json

if TYPE_CHECKING:
    from crawler.directory.explanation import Explanation, Hop


@click.command()
@click.argument("url")
@db_option
@json_option
def explain(url: str, db: Path, as_json: bool) -> None:
    """Say how the crawl came to URL, and why it is listed or not. Nothing is fetched."""
    told = crawler.Directory(db).explain(url)
    if as_json:
        show_json([asdict(told)])
    else:
        _show(told)


def _show(told: Explanation) -> None:
    show(f"{told.title}\n{told.url}".strip())
    show(f"\n{told.reason}")
    figures = {"relevance": told.relevance, "confidence": told.confidence if told.category else None}
    if known := [f"{name} {value:.2f}" for name, value in figures.items() if value is not None]:
        show(", ".join(known).capitalize())
    _section("How the crawl got there", [f"{hop.via:<9}{hop.url}{_link(hop)}" for hop in told.chain])
    _section(
        "Probabilities down the tree" + ("" if told.category else ", were it listed"),
        [
            "  " * depth
            + ", ".join(f"{path.rpartition('/')[2]} {share:.2f}" for path, share in level.items())
            for depth, level in enumerate(told.levels)
        ],
    )
    _section("Deciding terms", [", ".join(told.terms)] if told.terms else [])


def _link(hop: Hop) -> str:
    anchor = f'  "{hop.anchor}"' if hop.anchor else ""
    return anchor + ("" if hop.score is None else f"  score {hop.score:.2f}")


def _section(heading: str, lines: list[str]) -> None:
    if lines:
        show("\n  ".join([f"\n{heading}", *lines]))


COMMANDS = [explain]
