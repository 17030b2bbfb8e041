"""Printing for people and for programs. Crawled text stays text: it cannot steer the terminal."""

import io
import json
import logging
import os
import re
import shutil
import sys
import time
from collections.abc import Iterable, Mapping, Sequence

import click

from crawler.messages import printable, progress, send_messages_to

PLAIN_EVERY = 10  # seconds between lines of progress, unless they can overwrite each other
CLEAR = "\x1b[K"


def show(text: object = "") -> None:
    """Print a result."""
    _clear_progress()
    click.echo(printable(text))


def say(text: object = "") -> None:
    """Print progress or a warning, on stderr."""
    _clear_progress()
    click.echo(printable(text), err=True)


def _clear_progress() -> None:
    if sys.stderr.isatty():
        click.echo(CLEAR, err=True, nl=False)


class _Messages(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._due = time.monotonic() + PLAIN_EVERY

    def emit(self, record: logging.LogRecord) -> None:
        if record.name != progress.name:
            say(self.format(record))
        elif sys.stderr.isatty():  # the cursor returns to the start, so that the next line overwrites this
            line = printable(record.getMessage())[: shutil.get_terminal_size().columns - 1]
            click.echo(f"{CLEAR}{line}\r", err=True, nl=False)
        elif time.monotonic() >= self._due:
            self._due = time.monotonic() + PLAIN_EVERY
            say(record.getMessage())


def write_any_text() -> None:
    """Windows gives redirected output a legacy code page, which lacks most letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")


def say_messages() -> None:
    send_messages_to(_Messages())


def show_json(rows: Iterable[Mapping[str, object]]) -> None:
    for row in rows:
        sys.stdout.write(json.dumps(row) + "\n")
    sys.stdout.flush()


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
