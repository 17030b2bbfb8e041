"""Telling what each argument is, and reading the pages in it."""

import os
from collections.abc import Iterator
from pathlib import Path

from classifier.errors import InputError
from crawler.inputs.compressed import STDIN
from crawler.inputs.files import read_file, walk
from crawler.inputs.json_lines import read_json_lines
from crawler.inputs.reading import Fault, Reading
from crawler.urls import typed_url

_JSON_LINES = (".jsonl", ".ndjson")
_WARC = (".warc", ".wet")


def locate(argument: str) -> Path | str:
    """The path or the URL that an argument means. A missing file is never taken for a host."""
    if argument == str(STDIN) or os.path.exists(argument):  # noqa: PTH110, as Path.exists fails on a long URL
        return Path(argument)
    if "://" not in argument:
        raise InputError(f"{argument} does not exist. If it is a web address, begin it with https://.")
    return typed_url(argument)


def read_path(path: Path) -> Iterator[Reading]:
    if path != STDIN and path.is_dir():
        for file in walk(path):
            yield from () if file.is_dir() else _read_file(file, Fault.NO_PAGE)
    elif path == STDIN or _suffix(path) == ".json":
        yield from read_json_lines(path)
    else:
        yield from _read_file(path, Fault.MALFORMED)


def holds_one_page(place: Path | str) -> bool:
    if isinstance(place, str):
        return True
    return place != STDIN and not place.is_dir() and _suffix(place) not in (*_JSON_LINES, *_WARC, ".json")


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _read_file(path: Path, fault: Fault) -> Iterator[Reading]:
    if _suffix(path) in _JSON_LINES:
        yield from read_json_lines(path)
    elif _suffix(path) in _WARC:
        from crawler.inputs.warc import read_warc

        yield from read_warc(path)
    else:
        yield read_file(path, fault)
