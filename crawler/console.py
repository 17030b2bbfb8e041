"""Printing for people and for programs. Crawled text stays text: it cannot steer the terminal."""

import json
import logging
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

import click

T = TypeVar("T")

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    return _CONTROL.sub(" ", str(text))


def show(text: object = "") -> None:
    """Print a result."""
    click.echo(printable(text))


def say(text: object = "") -> None:
    """Print progress or a warning, on stderr."""
    click.echo(printable(text), err=True)


def say_warnings() -> None:
    """Have our own packages' warnings reach the user, whatever is done with the log."""
    for name in ("classifier", "crawler"):
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [logging.StreamHandler()], False
        logger.setLevel(logging.WARNING)


def show_json(rows: Iterable[Mapping[str, object]]) -> None:
    for row in rows:
        sys.stdout.write(json.dumps(row) + "\n")


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns. Those that hold only numbers stand to the right."""
    from rich.cells import cell_len

    body = [[printable(cell).replace("\n", " ") for cell in row] for row in rows]
    columns = list(zip(header, *body, strict=True))
    widths = [max(map(cell_len, column)) for column in columns]
    numeric = [all(re.fullmatch(r"[-+\d.,% ]*", cell) for cell in column[1:]) for column in columns]
    for row in [header, *body]:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = zip(row, gaps, numeric, strict=True)
        show("  ".join(gap + cell if right else cell + gap for cell, gap, right in cells).rstrip())


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def with_progress(items: Iterable[T], label: str) -> Iterator[T]:
    """Pass items through, saying now and then how many have gone by. Quick work says nothing."""
    live = sys.stderr.isatty()
    due, shown = time.monotonic() + 2, False
    for count, item in enumerate(items, start=1):
        yield item
        if time.monotonic() >= due:
            click.echo(f"{label}: {count:,}" + ("\r" if live else "\n"), err=True, nl=False)
            due, shown = time.monotonic() + (0.2 if live else 10), True
    if live and shown:
        click.echo("\x1b[K", err=True, nl=False)
