"""Giving each page of a history its category."""

import logging
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Protocol

from classifier.page import Page
from classifier.reports.history.general import GeneralModel
from classifier.reports.history.stubs import stub_page
from classifier.reports.history.titles import TitleModel
from classifier.tables import choose_table
from classifier.tree import CategoryTree
from crawler.messages import with_progress
from crawler.models.trainer import Trainer
from crawler.reports.history.stays import Seen
from crawler.store.companions import listed_categories
from crawler.store.database import open_database
from crawler.urls import host_of

logger = logging.getLogger(__name__)

BATCH = 1_000

UNSORTED = "(unsorted)"
OFF_TOPIC = "(off topic)"


class Filer(Protocol):
    tree: CategoryTree

    def by_title(self, pages: Sequence[Seen]) -> list[str]: ...

    def by_text(self, pages: Sequence[Page]) -> list[str]: ...


class GeneralFiler:
    def __init__(self) -> None:
        self._model = GeneralModel(choose_table(None))
        self.tree = self._model.tree

    def by_title(self, pages: Sequence[Seen]) -> list[str]:
        paths = self._model.file(_stubs(pages), [host_of(page.url) for page in pages])
        return [path or UNSORTED for path in paths]

    def by_text(self, pages: Sequence[Page]) -> list[str]:
        return [path or UNSORTED for path in self._model.file(pages, [page.host for page in pages])]


class DirectoryFiler:
    def __init__(self, path: Path, pages: Sequence[Seen]) -> None:
        """Those of the pages that the directory lists get their category from it at once."""
        with open_database(path) as db:
            trainer = Trainer.of_trained(db)
            self._models = trainer.current()
            self.tree = self._models.tree
            self._titles = TitleModel(trainer.examples(), self.tree, self._models.model.table)
            listed = listed_categories(db)
        for page in pages:
            page.category = listed.get(page.url, "")
        logger.info(f"Filing by the tree of {path}. --general uses the built-in one.")

    def by_title(self, pages: Sequence[Seen]) -> list[str]:
        return list(map(self._path, self._titles.file(_stubs(pages))))

    def by_text(self, pages: Sequence[Page]) -> list[str]:
        return [self._path(filing.category) for filing in self._models.classify(pages)]

    def _path(self, category: int | None) -> str:
        return self.tree.path(category) if category else OFF_TOPIC


def file_pages(pages: Sequence[Seen], filer: Filer, fetched: Mapping[Seen, Page]) -> None:
    """By their text if it was fetched, else by title and URL."""
    for page, category in zip(fetched, filer.by_text(list(fetched.values())), strict=True):
        page.category = category
    waiting = with_progress((page for page in pages if page not in fetched), "Pages filed")
    while batch := list(islice(waiting, BATCH)):
        for page, category in zip(batch, filer.by_title(batch), strict=True):
            page.category = category


def _stubs(pages: Sequence[Seen]) -> list[Page]:
    return [stub_page(page.url, page.title) for page in pages]
