"""Telling what each argument is, and reading them all in order."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from classifier.errors import InputError
from crawler.inputs.files import read_file, walk
from crawler.inputs.json_lines import STDIN, read_json_lines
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


def read_inputs(places: Sequence[Path | str], delay: float) -> Iterator[Reading]:
    urls = [place for place in places if isinstance(place, str)]
    fetched = _fetch(urls, delay) if urls else {}
    for place in places:
        if isinstance(place, str):
            yield fetched[place]
        elif place != STDIN and place.is_dir():
            for path in walk(place):
                yield from () if path.is_dir() else _read_path(path, Fault.NO_PAGE)
        elif place == STDIN or _suffix(place) == ".json":
            yield from read_json_lines(place)
        else:
            yield from _read_path(place, Fault.MALFORMED)


def holds_one_page(place: Path | str) -> bool:
    if isinstance(place, str):
        return True
    return place != STDIN and not place.is_dir() and _suffix(place) not in (*_JSON_LINES, *_WARC, ".json")


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _read_path(path: Path, fault: Fault) -> Iterator[Reading]:
    if _suffix(path) in _JSON_LINES:
        yield from read_json_lines(path)
    elif _suffix(path) in _WARC:
        from crawler.inputs.warc import read_warc

        yield from read_warc(path)
    else:
        yield read_file(path, fault)


def _fetch(urls: Sequence[str], delay: float) -> Mapping[str, Reading]:
    from crawler.fetch import fetch
    from crawler.visit import Visit

    readings = {url: Reading(url, reason="not fetched", fault=Fault.UNREACHABLE) for url in urls}

    def keep(url: str, visit: Visit) -> None:
        readings[url] = Reading(url, visit.page, visit.reason or "", Fault.UNREACHABLE)

    fetch(list(readings), keep, delay=delay)
    return readings
