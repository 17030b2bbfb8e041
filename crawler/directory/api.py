"""`crawler.Directory`. Its heavier parts are imported when they are first used."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from classifier.errors import InputError
from classifier.tree import CategoryTree
from crawler.directory.editor import Editor, File, find_category
from crawler.directory.listing import Branch, Listing
from crawler.directory.undoing import recorded
from crawler.store import state
from crawler.store.categories import load_evidence, load_tree
from crawler.store.changes import Change, Move, has_run_since, load_changes, load_moves, reported_run
from crawler.store.database import Database, is_busy, open_database
from crawler.store.edit_log import Edit, load_edits
from crawler.store.entries import Entry
from crawler.store.journal import latest_edit
from crawler.store.status import Status, load_status
from crawler.store.suggestions import Suggestion, load_suggestions

if TYPE_CHECKING:
    from classifier.page import Page
    from crawler.directory.classifying import Classification
    from crawler.directory.explanation import Explanation
    from crawler.directory.merging import Contribution
    from crawler.directory.refresh import Finding
    from crawler.directory.review import Review
    from crawler.directory.training import Trained
    from crawler.models.trainer import Trainer


class Directory(Editor):
    """A directory's file. Each call opens it anew, so any thread may call, also while a crawl runs.

    A category is given by its path, by the end of its path if that is unique, or by its id.
    Bad input raises `classifier.errors.InputError`, and then nothing has changed.
    `on_change` is called with each change that these calls have made.
    """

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
            return characteristic_terms(db, find_category(db, category), count)

    def evidence(self, category: str | int) -> dict[str, Any]:
        """Why a category was grown: its `terms`, typical `pages` and `size` then. Empty for a given one."""
        with self._reading() as db:
            return load_evidence(db, find_category(db, category))

    def explain(self, url: str) -> Explanation:
        """How the crawl came to a URL, and why it is listed or not. Nothing is fetched."""
        from crawler.directory.explanation import explain, saved_model

        with self._reading() as db:
            return explain(db, url, lambda: saved_model(db))

    def edits(self) -> list[Edit]:
        """The log of edits, oldest first."""
        with self._reading() as db:
            return list(load_edits(db))

    def suggestions(self) -> list[Suggestion]:
        """The groups of pages that fit no category, and are not listed until they are reviewed."""
        with self._reading() as db:
            return load_suggestions(db)

    def changes(self, limit: int | None = None) -> list[Change]:
        """The runs and edits, the latest first."""
        with self._reading() as db:
            return load_changes(db, -1 if limit is None else limit)

    def moves(self, change: int) -> Iterator[Move]:
        """The pages that the change with this id added, moved and dropped."""
        with self._reading() as db:
            yield from load_moves(db, change)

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
        with self._running("Filed every page again") as db:
            with recorded(db, []) as change:
                change.summary = f"Set the least relevance to {min_relevance}"
                if min_relevance is not None:
                    state.MIN_RELEVANCE.set(db, min_relevance)
                state.outdate_models(db)
            return reclassify(Trainer(db))

    def undo(self, back_to: int | None = None, *, reclassify: bool = True) -> list[Change]:
        """Take back the latest edit that still stands, or all from the change with this id on.

        If a run has learnt from them since, it left other pages where they led it, so those are filed again.
        """
        with self._reading() as db:
            is_learnt = has_run_since(db, back_to or latest_edit(db) or 0)
        done = super().undo(back_to)
        if reclassify and is_learnt and not is_busy(self.path):
            self.reclassify()
            done += self.changes(1)
        return done

    @contextmanager
    def review(self, *, answering: bool = True) -> Iterator[Review]:
        """The questions whose answers teach most. Unless it is only to read them, no crawl may be running."""
        from crawler.directory.review import Review

        with self._training(exclusive=answering) as trainer:
            yield Review(trainer, self)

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

        with self._running("Refreshed") as db:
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
    def _running(self, summary: str) -> Iterator[Database]:
        with open_database(self.path, exclusive=True) as db, reported_run(db, summary) as saved:
            yield db
        self._announce(saved)

    @contextmanager
    def _training(self, *, exclusive: bool = False) -> Iterator[Trainer]:
        from crawler.models.trainer import Trainer

        with open_database(self.path, exclusive=exclusive) as db:
            yield Trainer.of_trained(db)
