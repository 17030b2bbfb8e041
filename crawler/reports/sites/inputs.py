"""The user's files: sites labelled useful or not, and the queries that found pages."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from classifier.errors import InputError
from classifier.sites import site_of
from crawler.inputs.spreadsheets import Row, read_rows
from crawler.urls import host_of, typed_url, url_key

# A to E are the paper's grades: A to C list their know-how on an index page, D and E do not.
_YES = ("yes", "y", "true", "1", "useful", "a", "b", "c")
_NO = ("no", "n", "false", "0", "not useful", "d", "e")
_SUBJECT = {"subject": ("db", "database")}


class Suggestion(NamedTuple):
    """A query, or the text of a link, that led to a page."""

    text: str
    host: str
    page: int


def read_labels(path: Path, subjects: Sequence[str]) -> dict[tuple[str, str], bool]:
    """By subject and site. A row whose label is empty is not labelled yet."""
    columns = {"site": ("domain", "host", "url"), "useful": ("label",), **_SUBJECT}
    labels: dict[tuple[str, str], bool] = {}
    for row in read_rows(path, columns, required=["site", "useful"]):
        if not (word := row.cells["useful"].lower()):
            continue
        if word not in _YES + _NO:
            raise InputError(f"{row.where}: {word[:40]!r} is no label. Expected yes or no.")
        site = site_of(host_of(_url(row, "site")))
        for subject in _subjects(row, subjects):
            if labels.setdefault((subject, site), word in _YES) != (word in _YES):
                raise InputError(f"{row.where}: {site} is labelled both useful and not. Keep one.")
    return labels


def read_queries(path: Path, subjects: Sequence[str]) -> dict[str, list[Suggestion]]:
    """By subject."""
    columns = {"query": ("suggestion", "keyword"), "url": ("link", "page"), **_SUBJECT}
    queries = defaultdict(list)
    for row in read_rows(path, columns, required=["query", "url"]):
        if not row.cells["query"]:
            raise InputError(f"{row.where}: the row has no query.")
        url = _url(row, "url")
        for subject in _subjects(row, subjects):
            queries[subject].append(Suggestion(row.cells["query"], host_of(url), url_key(url)))
    if missing := [subject for subject in subjects if subject not in queries]:
        raise InputError(f"{path} has no query for {missing[0]}. Add some, or leave out --queries.")
    return queries


def _url(row: Row, column: str) -> str:
    try:
        return typed_url(row.cells[column])
    except InputError as error:
        raise InputError(f"{row.where}: {error}") from None


def _subjects(row: Row, subjects: Sequence[str]) -> list[str]:
    """A row that names no subject holds for all; one that names a database not given, for none."""
    named = row.cells["subject"].casefold()
    return [subject for subject in subjects if not named or subject.casefold() in (named, Path(named).stem)]
