"""Giving each page of a history its category."""

from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Protocol

from classifier.history.general import GeneralModel, stub_page
from classifier.page import Page
from classifier.tables import choose_table
from classifier.tree import CategoryTree
from crawler.console import say, with_progress
from crawler.history.stays import Seen
from crawler.judge import Judge
from crawler.store.companions import listed_categories
from crawler.store.database import open_database

BATCH = 1_000

UNSORTED = "(unsorted)"
OFF_TOPIC = "(off topic)"


class Filer(Protocol):
    tree: CategoryTree

    def paths(self, pages: Sequence[Page]) -> list[str]: ...


class GeneralFiler:
    def __init__(self) -> None:
        self._model = GeneralModel(choose_table(None))
        self.tree = self._model.tree

    def paths(self, pages: Sequence[Page]) -> list[str]:
        return [path or UNSORTED for path in self._model.file(pages)]


class DirectoryFiler:
    def __init__(self, path: Path, pages: Sequence[Seen]) -> None:
        """Those of the pages that the directory lists get their category from it at once."""
        with open_database(path) as db:
            self._judge = Judge.load(db)
            listed = listed_categories(db)
        self.tree = self._judge.tree
        for page in pages:
            page.category = listed.get(page.url, "")
        say(f"Filing by the tree of {path}. --general uses the built-in one.")

    def paths(self, pages: Sequence[Page]) -> list[str]:
        return [self.tree.path(it.category) if it.category else OFF_TOPIC for it in self._judge.decide(pages)]


def file_pages(pages: Sequence[Seen], filer: Filer, fetched: Mapping[Seen, Page]) -> None:
    """By their text if it was fetched, else by title and URL."""
    waiting = with_progress(pages, "Pages filed")
    while batch := list(islice(waiting, BATCH)):
        texts = [fetched.get(page) or stub_page(page.url, page.title) for page in batch]
        for page, category in zip(batch, filer.paths(texts), strict=True):
            page.category = category
