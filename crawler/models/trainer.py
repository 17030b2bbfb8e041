"""Fitting the models: read a snapshot, fit outside any transaction, save if the tree still stands."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import Self, TypeVar

from classifier.errors import InputError, WebgroveError
from classifier.features.weights import named_weights
from classifier.methods import DEFAULT_METHOD
from classifier.model import Model
from classifier.page import DEFAULT_WEIGHTS, Example, Page, Section
from classifier.relevance.focus import Focus
from classifier.relevance.labels import Labels
from classifier.relevance.topic import Topic
from classifier.tables import choose_table, usual_table
from classifier.tables.embedding import Table
from classifier.tree import CategoryTree
from crawler.models.cache import PageCache
from crawler.models.fitted import Models
from crawler.store import state
from crawler.store.categories import load_tree
from crawler.store.database import Database, snapshot, transaction
from crawler.store.examples import load_examples
from crawler.store.frontier import count_pages
from crawler.store.growth import taught_categories
from crawler.store.models import load_model, model_version, save_model
from crawler.store.pages import sample_ids

T = TypeVar("T")

SAMPLE = 700  # crawled pages that the topic is fitted on: more is a little better, and cubic in time


class StaleError(Exception):
    """The user has changed what some results were made for."""


class Trainer:
    def __init__(self, db: Database) -> None:
        self.db, self.cache = db, PageCache()
        self.is_cancelled = False  # from then on it writes nothing
        self._models: Models | None = None
        self._version: tuple[int, int | None] | None = None  # of the database, when they were current
        self._labels: tuple[int, Labels] | None = None  # with their revision
        self._topic: tuple[tuple[int, list[int]], Topic] | None = None  # with its revision and sample

    @classmethod
    def of_trained(cls, db: Database) -> Self:
        if state.FITTED.get(db) is None and not taught_categories(db):
            raise InputError(
                "This database has no model yet. Run `webgrove crawl` or `webgrove train` first."
            )
        return cls(db)

    @cached_property
    def table(self) -> Table | None:
        return choose_table(state.TABLE.get(self.db))

    @property
    def weights(self) -> dict[Section, float]:
        return named_weights(state.WEIGHTS.get(self.db) or DEFAULT_WEIGHTS)

    def pages(self, ids: Iterable[int]) -> dict[int, Page]:
        return self.cache.load(self.db, ids)

    def current(self, sample: int = SAMPLE) -> Models:
        """The saved models; or new ones, if there are none or the user has edited the directory since."""
        with snapshot(self.db):
            if (version := self._present_version()) != self._version:
                self._models, self._version = self._saved(), version
        while self._models is None:
            with suppress(StaleError):
                self._fit(sample)
        return self._models

    def until_saved(self, work: Callable[[Models], T]) -> T:
        """Do work that ends in `writing`, and do it again with new models if the tree changed meanwhile."""
        while True:
            with suppress(StaleError):
                return work(self.current())

    @contextmanager
    def writing(self, tree: CategoryTree) -> Iterator[None]:
        """A transaction for results that were made for this tree. Raises StaleError if it has changed."""
        with transaction(self.db):
            if self.is_cancelled:
                raise WebgroveError("Stopped.")
            if list(load_tree(self.db)) != list(tree):
                self._version = self._models = None
                raise StaleError
            yield

    def save(self, models: Models, **parts: bytes) -> None:
        """Make these the current models, in a block of `writing`."""
        for name, data in parts.items():
            save_model(self.db, name, data)
        self._models, self._version = models, (models.revision, model_version(self.db))

    def labels(self) -> Labels:
        with snapshot(self.db):
            if self._labels is None or self._labels[0] != state.REVISION.get(self.db):
                self.examples()
        assert self._labels
        return self._labels[1]

    def examples(self) -> list[Example]:
        with snapshot(self.db):
            examples, labels = load_examples(self.db, load_tree(self.db), self.cache.load)
            self._labels = state.REVISION.get(self.db), labels
        return examples

    def fit_model(self, examples: Iterable[Example], tree: CategoryTree) -> Model:
        method = state.METHOD.get(self.db) or DEFAULT_METHOD
        return Model.fit(examples, tree, method=method, table=self.table, weights=self.weights)

    def refit_topic(self, models: Models, sample: int = SAMPLE) -> tuple[Models, dict[int, Page]]:
        """The models with a topic for the latest pages and answers, unsaved; and the pages that it saw."""
        with snapshot(self.db):
            revision, labels = state.REVISION.get(self.db), self.labels()
            crawled = self.pages(sample_ids(self.db, sample))
        self._models = replace(models, topic=self._fit_topic(revision, labels, crawled))
        return self._models, crawled

    def focus(self, models: Models) -> Focus:
        """On the whole tree, by the topic as it is."""
        return Focus.fit(models.topic, self.labels(), (), self.pages(sample_ids(self.db, SAMPLE)))

    def _fit(self, sample: int) -> None:
        db = self.db
        with snapshot(db):
            revision, tree, examples = state.REVISION.get(db), load_tree(db), self.examples()
            labels, crawled = self.labels(), self.pages(sample_ids(db, sample))
        model = self.fit_model(examples, tree)
        topic = self._fit_topic(revision, labels, crawled)
        parts = {"model": model.to_bytes(), "topic": topic.to_bytes()}
        with self.writing(tree):
            self.save(self._with_choices(model, topic, revision), **parts)
            state.FITTED.set(db, revision)
            state.OUTDATED.set(db, count_pages(db))
            # Words alone, for want of a download, are not the user's choice.
            state.TABLE.set(db, self.table.name if self.table else state.TABLE.get(db) or usual_table())

    def _fit_topic(self, revision: int, labels: Labels, crawled: dict[int, Page]) -> Topic:
        """The last one serves again if neither the user's words nor the sample have changed."""
        if not self._topic or self._topic[0] != (revision, [*crawled]):
            topic = Topic.fit(labels, [*crawled.values()], self.table, self.weights)
            self._topic = (revision, [*crawled]), topic
        return self._topic[1]

    def _present_version(self) -> tuple[int, int | None]:
        return state.REVISION.get(self.db), model_version(self.db)

    def _saved(self) -> Models | None:
        db, revision = self.db, state.REVISION.get(self.db)
        if state.FITTED.get(db) != revision:
            return None
        model, topic = load_model(db, "model"), load_model(db, "topic")
        assert model and topic
        return self._with_choices(Model.from_bytes(model, load_tree(db)), Topic.from_bytes(topic), revision)

    def _with_choices(self, model: Model, topic: Topic, revision: int) -> Models:
        return Models(model, topic, state.min_relevance(self.db), state.LANGUAGES.get(self.db), revision)
