"""`crawler.Directory`. Its heavier parts are imported when they are first used."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from classifier.errors import InputError
from classifier.tree import ROOT, CategoryTree, split_path
from crawler.directory import edits
from crawler.directory.listing import Branch, Listing
from crawler.store import state
from crawler.store.categories import load_evidence, load_tree
from crawler.store.curation import exclusion
from crawler.store.database import Database, open_database, snapshot, transaction
from crawler.store.edit_log import Edit, load_edits
from crawler.store.entries import Entry
from crawler.store.provenance import page_id
from crawler.store.status import Status, load_status
from crawler.urls import spellings, typed_url, url_key

if TYPE_CHECKING:
    from classifier.page import Page
    from crawler.directory.classifying import Classification
    from crawler.directory.explanation import Explanation
    from crawler.directory.merging import Contribution
    from crawler.directory.refresh import Finding
    from crawler.directory.review import Review
    from crawler.directory.training import Trained
    from crawler.models.trainer import Trainer

File = str | PathLike[str]


class Directory:
    """A directory's file. Each call opens it anew, so any thread may call, also while a crawl runs.

    A category is given by its path, by the end of its path if that is unique, or by its id.
    Bad input raises `classifier.errors.InputError`, and then nothing has changed.
    """

    def __init__(self, path: File = "directory.db") -> None:
        self.path = Path(path).expanduser()

    def __repr__(self) -> str:
        return f"Directory({str(self.path)!r})"

    # Reading

    def status(self) -> Status:
        with self._reading() as db:
            return load_status(db)

    def tree(self) -> CategoryTree:
        with self._reading() as db:
            return load_tree(db)

    def categories(self) -> list[Branch]:
        """In alphabetical order, each before its children."""
        with self.listing() as listing:
            return listing.branches()

    def entries(self, category: str = "", min_confidence: float = 0) -> Iterator[Entry]:
        """The listed pages in and below a category, or all; by category, and then best first."""
        with self.listing(branch=category, min_confidence=min_confidence) as listing:
            yield from listing.entries()

    @contextmanager
    def listing(self, **options: Any) -> Iterator[Listing]:
        """The directory as it stands at one moment, for pages and exports that are made of many queries."""
        with self._reading() as db:
            yield Listing(db, **options)

    def terms(self, category: str | int, count: int = 20) -> list[tuple[str, float]]:
        """The words that best tell a category's pages from the other listed ones, weighted from 1 down."""
        from crawler.directory.explanation import characteristic_terms

        with self._reading() as db:
            return characteristic_terms(db, _find(db, category), count)

    def evidence(self, category: str | int) -> dict[str, Any]:
        """Why a category was grown: its `terms`, typical `pages` and `size` then. Empty for a given one."""
        with self._reading() as db:
            return load_evidence(db, _find(db, category))

    def explain(self, url: str) -> Explanation:
        """How the crawl came to a URL, and why it is listed or not. Nothing is fetched."""
        from crawler.directory.explanation import explain, saved_model

        with self._reading() as db:
            return explain(db, url, lambda: saved_model(db))

    def edits(self) -> list[Edit]:
        """The log of edits, oldest first."""
        with self._reading() as db:
            return list(load_edits(db))

    # Editing. Each edit of a category returns the path that it, or its heir, then has.

    def add_category(self, path: str, description: str = "") -> str:
        """Add a category with any missing parents, or describe one that exists."""
        with self._editing() as db:
            return _path(db, edits.add_category(db, path, description))

    def rename_category(self, category: str | int, name: str) -> str:
        with self._editing() as db:
            edits.rename_category(db, id := _find(db, category), name)
            return _path(db, id)

    def move_category(self, category: str | int, parent: str | int | None) -> str:
        """Move it and all below it; None or "/" is the top."""
        with self._editing() as db:
            is_top = not parent or (isinstance(parent, str) and not split_path(parent))
            edits.move_category(db, id := _find(db, category), ROOT if is_top else _find(db, parent or ROOT))
            return _path(db, id)

    def merge_category(self, category: str | int, target: str | int) -> str:
        with self._editing() as db:
            edits.merge_categories(db, _find(db, category), heir := _find(db, target))
            return _path(db, heir)

    def remove_category(self, category: str | int) -> str:
        """Its pages and children go to its parent, whose path is empty for a top category."""
        with self._editing() as db:
            parent = load_tree(db)[id := _find(db, category)].parent
            edits.remove_category(db, id)
            return _path(db, parent)

    def keep_category(self, category: str | int) -> str:
        """Approve a grown category."""
        with self._editing() as db:
            edits.keep_category(db, id := _find(db, category))
            return _path(db, id)

    def set_title(self, title: str, category: str = "") -> None:
        """Name the directory, or the site that one branch of it is published as."""
        with self._editing() as db:
            branch = _find(db, category) if category else ROOT
            state.TITLES.set(db, state.TITLES.get(db) | {str(branch): " ".join(title.split())})

    def file(self, page: str | int, category: str | int | None) -> str | None:
        """File a fetched page, by URL or id, or with None call it off topic. It becomes an example.

        Returns why the page is not listed all the same, such as "duplicate", if that is so.
        """
        with self._editing() as db:
            id = page if isinstance(page, int) else _fetched_page(db, page)
            edits.file_page(db, id, None if category is None else _find(db, category))
            return exclusion(db, id)

    # Using the models. They are fitted again first if there have been edits.

    def classify(
        self, *inputs: File | Page, best: bool = False, terms: bool = False, delay: float = 1.0
    ) -> Iterator[Classification]:
        """Where pages belong, in order, without adding them. An input is as for `webgrove classify`."""
        from crawler.directory.classifying import classify

        with self._training() as trainer:
            yield from classify(trainer, inputs, best=best, terms=terms, delay=delay)

    def reclassify(self, min_relevance: float | None = None) -> int:
        """Learn from the edits and file every stored page again. Returns how many moved."""
        from crawler.models.reclassify import reclassify
        from crawler.models.trainer import Trainer

        if min_relevance is not None and not 0 <= min_relevance <= 1:
            raise InputError(f"min_relevance is {min_relevance}. Expected a number from 0 to 1.")
        with open_database(self.path, exclusive=True) as db:
            with transaction(db):
                if min_relevance is not None:
                    state.MIN_RELEVANCE.set(db, min_relevance)
                state.outdate_models(db)
            return reclassify(Trainer(db))

    @contextmanager
    def review(self, *, answering: bool = True) -> Iterator[Review]:
        """The questions whose answers teach most. Unless it is only to read them, no crawl may be running."""
        from crawler.directory.review import Review

        with self._training(exclusive=answering) as trainer:
            yield Review(trainer)

    def refresh(
        self,
        category: str = "",
        *,
        hosts: str | None = None,
        delay: float = 1.0,
        retire_after: int = 3,
        proxy: str | None = None,
    ) -> Iterator[Finding]:
        """Revisit the listed pages. Each finding is saved as it is yielded."""
        from crawler.directory.refresh import refresh
        from crawler.engine.starting import saved_scope
        from crawler.models.trainer import Trainer

        with open_database(self.path, exclusive=True) as db:
            yield from refresh(Trainer(db), category, saved_scope(db, hosts, proxy), delay, retire_after)

    def train(
        self,
        examples: File,
        *,
        method: str | None = None,
        table: str | None = None,
        weights: str | None = None,
        replace: bool = False,
    ) -> Trained:
        """Learn from a folder tree or JSON Lines. The file is made if need be."""
        from crawler.directory.training import train

        return train(self.path, Path(examples), method=method, table=table, weights=weights, replace=replace)

    def merge(self, sources: Iterable[File], growth: float = 1.0) -> list[Contribution]:
        """Add other crawls of the same tree, all or nothing. The file is made if need be."""
        from crawler.directory.merging import merge

        return merge(list(map(Path, sources)), self.path, growth)

    @contextmanager
    def _reading(self) -> Iterator[Database]:
        with open_database(self.path) as db, snapshot(db):
            yield db

    @contextmanager
    def _editing(self) -> Iterator[Database]:
        with open_database(self.path) as db, transaction(db):
            yield db

    @contextmanager
    def _training(self, *, exclusive: bool = False) -> Iterator[Trainer]:
        from crawler.models.trainer import Trainer

        with open_database(self.path, exclusive=exclusive) as db:
            yield Trainer.of_trained(db)


def _find(db: Database, category: str | int) -> int:
    tree = load_tree(db)
    if isinstance(category, str):
        return tree.find(category)
    if category not in tree:
        raise InputError("That category is gone. It may have been merged or removed.")
    return category


def _path(db: Database, id: int) -> str:
    return load_tree(db).path(id)


def _fetched_page(db: Database, typed: str) -> int:
    for url in spellings(typed):
        if id := page_id(db, url_key(url)):
            return id
    raise InputError(
        f"No page from {typed_url(typed)} is stored. `webgrove explain` says why; a seed is always fetched."
    )
