"""The crawl, refresh or search that the browser has started. Its process ends with ours."""

import json
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from threading import Thread

MOST_NOTES = 30


class Job:
    def __init__(self, task: str, arguments: Mapping[str, object]) -> None:
        self.task, self.progress, self.error = task, "Starting…", ""
        self.notes: list[str] = []
        self.found: list[list[str]] = []  # by a search: URLs, each with a category and a title
        self.is_running, self.is_stopping = True, False
        # -P keeps a folder named crawler, where the user may be, from being taken for ours.
        command = [sys.executable, "-P", "-m", "crawler.server.worker", task]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._tell(json.dumps(arguments))
        Thread(target=self._listen, daemon=True).start()

    def stop(self) -> None:
        if self.is_running and not self.is_stopping:
            self.is_stopping = True
            self._tell("stop")

    def _tell(self, line: str) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # it has ended
            self._process.stdin.write(line + "\n")
            self._process.stdin.flush()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process:
            for kind, text in map(json.loads, self._process.stdout):
                if kind == "progress":
                    self.progress = text
                elif kind == "found":
                    self.found = text
                elif kind == "error":
                    self.error = text
                else:
                    self.notes = [*self.notes, text][-MOST_NOTES:]
        if self._process.returncode and not self.error:
            self.error = "It ended unexpectedly. What was fetched is saved, and you can continue."
        self.is_running = False
