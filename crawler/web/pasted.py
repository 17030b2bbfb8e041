"""Classifying a URL that the user pasted. It takes a process of its own, because Twisted runs only once."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from classifier.errors import InputError
from crawler.urls import typed_url

TIMEOUT_SECONDS = 120


class Verdict(NamedTuple):
    url: str = ""
    title: str = ""
    category: str | None = None
    confidence: float = 0
    problem: str = ""


def classify_url(db: Path, typed: str) -> Verdict:
    try:
        url = typed_url(typed)  # so it is neither an option nor the name of a file
    except InputError as error:
        return Verdict(problem=str(error))
    # -P keeps a folder named `crawler` in the working directory from being run instead.
    command = [sys.executable, "-P", "-m", "crawler", "classify", url, "--json", f"--db={db}"]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        return Verdict(problem=f"{url} gave no answer within {TIMEOUT_SECONDS} seconds.")
    if not done.stdout:
        return Verdict(
            problem=done.stderr.strip().rpartition("\n")[2].removeprefix("Error: ") or "No result."
        )
    result = json.loads(done.stdout.partition("\n")[0])
    if result.get("error"):
        return Verdict(problem=f"{url}: {result['error']}")
    return Verdict(url, result.get("title") or url, result["category"], result["confidence"])
