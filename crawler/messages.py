"""Wording and progress. Only the command line prints; everything else tells `logging`."""

import logging
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

progress = logging.getLogger("crawler.progress")  # each of its lines takes the place of the one before
QUIET_FOR, EVERY = 2, 0.25  # seconds

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    return _CONTROL.sub(" ", str(text))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def duration(seconds: float) -> str:
    if round(seconds) < 60:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours:,} h {minutes:02} min" if hours else f"{minutes} min"


def with_progress(items: Iterable[T], label: str) -> Iterator[T]:
    """Pass items through, saying now and then how many have gone by. Quick work says nothing."""
    due = time.monotonic() + QUIET_FOR
    for count, item in enumerate(items, start=1):
        yield item
        if time.monotonic() >= due:
            progress.info(f"{label}: {count:,}")
            due = time.monotonic() + EVERY


def minute(moment: str) -> str:
    """A time as the database has it, as people read it."""
    return f"{moment[:16].replace('T', ' ')} UTC"


def file_stem(title: str) -> str:
    """What is left of a title as the name of a file; perhaps nothing."""
    return re.sub(r"\W+", "-", title).strip("-")[:60]


def tally_of(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.most_common())


def send_messages_to(handler: logging.Handler) -> None:
    """Have what our own packages log reach the user, whatever is done with Scrapy's log."""
    for name in ("classifier", "crawler"):
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [handler], False
        logger.setLevel(logging.INFO)


def how_to_install(extra: str) -> str:
    return f"Install webgrove again with its {extra} extra, as in `pip install '.[{extra}]'` in a checkout"
