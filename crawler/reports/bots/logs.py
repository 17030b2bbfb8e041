"""Access logs in the common and combined formats, plain or gzip."""

import io
import logging
import re
import sys
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta, timezone
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import TypeVar

import numpy as np

from classifier.errors import InputError
from classifier.reports.bots.traffic import REQUEST, Client, Traffic
from crawler.inputs.compressed import decompressed
from crawler.messages import counted, with_progress

logger = logging.getLogger(__name__)

T = TypeVar("T")

MAX_LINE_LENGTH = 65_536  # servers refuse requests long before this

_QUOTED = r'"([^"\\]*+(?:\\.[^"\\]*+)*+)"'
_LINE = re.compile(
    r"\s*+(?:\S+ )??([\w.:%\[\]-]++)(?:, [^\s,]++)*+ \S++ \S++ "  # virtual host, address, proxies, user
    r"\[(\d\d?/\w{3}/\d{4}:\d\d):([0-5]\d):([0-6]\d)(?:\.\d++)? ([-+]\d{4})\] "
    rf"{_QUOTED} (\d{{3}}) (?:(\d{{1,15}})|-)"
    rf'(?: {_QUOTED} {_QUOTED}(?: {_QUOTED})?|(?!\S| "))',
    re.ASCII,
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


def read_logs(paths: Iterable[Path]) -> Traffic:
    """The requests of some logs together, whatever the order of their lines. `-` is standard input."""
    columns = _Columns()
    for path in paths:
        readable, unreadable, first_unreadable = 0, 0, 0
        for number, line in enumerate(with_progress(_lines(path), f"Lines of {path}"), start=1):
            if columns.add(line):
                readable += 1
            elif not line.isspace():
                unreadable += 1
                first_unreadable = first_unreadable or number
        if not readable:
            raise InputError(
                f"{path} has no readable line. Expected a common or combined log, with lines like "
                '192.0.2.1 - - [10/Oct/2025:13:55:36 +0200] "GET / HTTP/1.1" 200 2326'
            )
        if unreadable:
            logger.warning(
                f"{path}: skipped {counted(unreadable, 'unreadable line')}, from line {first_unreadable:,}."
            )
    return columns.traffic()


def _lines(path: Path) -> Iterator[str]:
    with decompressed(path) as file:
        text = io.TextIOWrapper(file, "utf-8-sig", errors="replace")
        while line := text.readline(MAX_LINE_LENGTH):
            if len(line) == MAX_LINE_LENGTH:
                while (rest := text.readline(MAX_LINE_LENGTH)) and not rest.endswith("\n"):
                    pass
            yield line


def _numbering() -> defaultdict[T, int]:
    return defaultdict(count().__next__)


class _Columns:
    """Requests as numbers, with each distinct string kept once."""

    def __init__(self) -> None:
        self._numbers = array("q")
        self._clients: dict[tuple[str, str | None], int] = _numbering()
        self._methods: dict[str, int] = _numbering()
        self._targets: dict[str, int] = _numbering()
        self._referrers: dict[str | None, int] = _numbering()

    def add(self, line: str) -> bool:
        """Take in a line, and say whether it was readable."""
        if not (match := _LINE.match(line)):
            return False
        ip, hour, minute, second, zone, request, status, size, referrer, agent, extra = match.groups()
        if not (start := _hour_start(hour, zone)):
            return False
        method, _, rest = request.partition(" ")
        self._numbers.extend(
            (
                self._clients[ip, agent and sys.intern(agent)],
                start[0] + 60 * int(minute) + int(second),
                start[1],
                self._methods[method],
                self._targets[rest.partition(" HTTP/")[0]],
                int(status),
                int(size or 0),
                self._referrers[referrer],
                "=" in (extra or ""),  # a third quoted field holds the cookies, or else a proxy's address
            )
        )
        return True

    def traffic(self) -> Traffic:
        requests = np.frombuffer(self._numbers, REQUEST)
        return Traffic(
            requests[np.lexsort((requests["time"], requests["client"]))],
            [Client(*client) for client in self._clients],
            list(self._methods),
            list(self._targets),
            list(self._referrers),
        )


@lru_cache(maxsize=50_000)
def _hour_start(hour: str, zone: str) -> tuple[int, int] | None:
    """The Unix time of `10/Oct/2025:13` and its zone's offset in seconds, if there is such an hour."""
    day, month, year, hours = re.split("[/:]", hour)
    offset = int(zone[:3]) * 3600 + int(zone[0] + zone[3:]) * 60
    try:
        local = timezone(timedelta(seconds=offset))
        start = datetime(int(year), _MONTHS.index(month.lower()) + 1, int(day), int(hours), tzinfo=local)
    except ValueError:
        return None
    return (int(start.timestamp()), offset) if 1970 <= start.year < 9999 else None
