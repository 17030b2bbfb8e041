"""The process of a job. It reads its arguments from standard input, and writes lines of JSON.

More input stops it. So does the end of the input, which comes when the server is gone.
"""

import _thread
import io
import json
import logging
import os
import re
import signal
import sys
from collections import Counter
from contextlib import suppress
from threading import Event, Thread
from typing import Any

from classifier.errors import WebgroveError
from crawler.directory.api import Directory
from crawler.discovery.finding import discover
from crawler.engine.process import tuned
from crawler.engine.runner import CrawlResult, crawl
from crawler.inputs.seeds.seed import Seed
from crawler.messages import counted, printable, progress, send_messages_to, tally_of

SHOWN = 8  # problems of one kind

_OPTION = re.compile(r"(?<= )--([a-z][a-z-]+)(?: or WEBGROVE_\w+)?")
_asked_to_stop = Event()


def main() -> None:
    arguments = json.loads(io.FileIO(0, closefd=False).readline())  # unbuffered, since a stop may follow
    send_messages_to(_Teller())
    with tuned(), suppress(KeyboardInterrupt):
        try:
            {"crawl": _crawl, "refresh": _refresh, "search": _search}[sys.argv[1]](arguments)
        except (WebgroveError, OSError) as error:
            _tell("error", str(error))


def _crawl(arguments: dict[str, Any]) -> None:
    seeds = [Seed(*it) for it in arguments.pop("seeds")]
    try:
        _stop_on_input()
        result = crawl(seeds, **arguments)
    except KeyboardInterrupt:
        if not _asked_to_stop.is_set():
            raise
        _tell("progress", "Filing the pages that were fetched…")
        arguments["max_pages"] = 0
        crawl(seeds, **arguments)
        _tell("note", "Stopped. What was fetched is saved, and you can continue.")
    else:
        _sum_up(result)


def _sum_up(result: CrawlResult) -> None:
    _tell("note", str(result.change))
    for url, reason in [*result.failed_seeds.items()][:SHOWN]:
        _tell("note", f"The example {url} could not be used: {reason}.")
    for host, cause in [*result.paused_hosts.items()][:SHOWN]:
        _tell("note", f"{host} {cause}, so its links wait.")
    if shells := result.status.shells:
        _tell(
            "note", f"{counted(shells, 'page')} could not be read without webgrove's optional browser extra."
        )
    is_left = result.status.waiting or result.status.deferred
    advice = "Continue to find more." if is_left else "No promising link is left. Add examples to find more."
    _tell("note", f"Made {counted(result.requests, 'request')}. {advice}")


def _refresh(arguments: dict[str, Any]) -> None:
    directory, tally = Directory(arguments.pop("db"), lambda it: _tell("note", str(it))), Counter[str]()
    try:
        _stop_on_input()
        for finding in directory.refresh(**arguments):
            tally[finding.status] += 1
            _tell("progress", tally_of(tally))
    finally:
        _tell("note", f"Found {tally_of(tally)}." if tally else "No page was revisited.")
    if tally["new"]:
        _tell("note", "Continue the crawl to fetch the new links.")


def _search(arguments: dict[str, Any]) -> None:
    _stop_on_input()
    _tell("progress", "Asking for examples, and looking at them…")
    found = discover(**arguments)
    _send("found", found)
    advice = "Untick those that you do not want." if found else "Try fewer or other words."
    _tell("note", f"Found {counted(len(found), 'page')}. {advice}")


def _stop_on_input() -> None:
    def listen() -> None:
        # Not through sys.stdin, whose lock a thread must not hold when Python exits.
        while os.read(0, 100):
            _asked_to_stop.set()
            _thread.interrupt_main(signal.SIGTERM)
        _asked_to_stop.clear()
        _thread.interrupt_main(signal.SIGTERM)

    Thread(target=listen, daemon=True).start()


class _Teller(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.name == progress.name or record.levelno >= logging.WARNING:
            _tell("progress" if record.name == progress.name else "note", record.getMessage())


def _tell(kind: str, text: str) -> None:
    """An option of the command line is a field of the form here."""
    _send(kind, _OPTION.sub(r"the option “\1”", "\n".join(map(printable, text.splitlines()))))


def _send(kind: str, value: object) -> None:
    with suppress(OSError):  # the server is gone
        sys.stdout.write(json.dumps([kind, value]) + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
