"""A database's models together: is a page on topic, and where does it go?"""

from collections import OrderedDict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Self

from classifier.codes import Floats
from classifier.embedding import Table
from classifier.errors import InputError
from classifier.methods import DEFAULT_METHOD
from classifier.model import Decision, Model
from classifier.page import DEFAULT_WEIGHTS, Page, Section
from classifier.relevance.labels import Labels
from classifier.relevance.placement import place
from classifier.relevance.topic import ON_TOPIC, Topic
from classifier.tables import WORDS_ONLY, choose_table
from classifier.tree import CategoryTree
from crawler.store.categories import load_tree
from crawler.store.database import Database, transaction
from crawler.store.examples import load_examples, load_labels
from crawler.store.frontier import count_pages
from crawler.store.pages import Filing, load_pages, sample_ids, template_sizes
from crawler.store.settings import get_setting, load_model, min_relevance, save_model, set_setting

SAMPLE = 700  # crawled pages that the topic is fitted on: more is a little better, and cubic in time
REMEMBERED = 2_000  # pages kept with their features, about 150 MB
UNCHANGED = 0.95  # of its text that a page must keep, when its template grows, to keep its features too


class Judge:
    model: Model
    topic: Topic
    labels: Labels  # only once it has been trained in this process

    def __init__(
        self,
        table: Table | None,
        weights: Mapping[Section, float] = DEFAULT_WEIGHTS,
        min_relevance: float = ON_TOPIC,
    ) -> None:
        self.table, self.weights, self.min_relevance = table, weights, min_relevance
        self._edits: int | None = None  # of the user's, when it was last trained
        self._pages: OrderedDict[int, tuple[int, Page]] = OrderedDict()

    @classmethod
    def untrained(cls, db: Database) -> Self:
        weights = get_setting(db, "weights") or DEFAULT_WEIGHTS
        table = choose_table(get_setting(db, "table"))
        return cls(table, {Section(name): weight for name, weight in weights.items()}, min_relevance(db))

    @classmethod
    def train(cls, db: Database) -> Self:
        """Fit and save both models, by the database's examples and settings."""
        judge = cls.untrained(db)
        judge.retrain(db)
        return judge

    @classmethod
    def load(cls, db: Database) -> Self:
        """The saved models; or new ones, if the user has edited the tree or corrected a page since."""
        if not get_setting(db, "trained"):
            raise InputError(
                "This database has no model yet. Run `webgrove crawl` or `webgrove train` first."
            )
        judge = cls.untrained(db)
        if not judge.restore(db):
            judge.retrain(db)
        return judge

    def restore(self, db: Database) -> bool:
        """Load the saved models, unless they are out of date."""
        self._edits = get_setting(db, "trained", {}).get("edits")
        if not self.is_current(db):
            return False
        model, topic = load_model(db, "model"), load_model(db, "topic")
        assert model and topic
        self.model, self.topic = Model.from_bytes(model, load_tree(db)), Topic.from_bytes(topic)
        return True

    def is_current(self, db: Database) -> bool:
        return bool(self._edits == get_setting(db, "edits", 0))

    @property
    def tree(self) -> CategoryTree:
        return self.model.tree

    def retrain(self, db: Database, sample: int = SAMPLE) -> None:
        self._edits = get_setting(db, "edits", 0)
        self.refit_model(db)
        self.prepare(db)
        self.refit_topic(db, sample)
        with transaction(db):
            self.save_topic(db)
            set_setting(db, "trained", {"edits": self._edits})
            set_setting(db, "outdated_pages", count_pages(db))
            set_setting(db, "table", self.table.name if self.table else WORDS_ONLY)

    def refit_model(self, db: Database) -> None:
        """Fit and save the model that files pages."""
        method, examples = get_setting(db, "method") or DEFAULT_METHOD, load_examples(db, self.pages)
        self.model = Model.fit(examples, load_tree(db), method=method, table=self.table, weights=self.weights)
        save_model(db, "model", self.model.to_bytes())

    def prepare(self, db: Database) -> None:
        """Read what the user asked for."""
        self.labels = load_labels(db, self.tree, self.pages)

    def refit_topic(self, db: Database, sample: int = SAMPLE) -> dict[int, Page]:
        """Fit the topic to the crawl so far, and return the pages that stood for it."""
        crawled = self.pages(db, sample_ids(db, sample))
        self.topic = Topic.fit(self.labels, list(crawled.values()), self.table, self.weights)
        return crawled

    def save_topic(self, db: Database) -> None:
        save_model(db, "topic", self.topic.to_bytes())

    def decide(self, pages: Sequence[Page], best: bool = False) -> list[Filing]:
        """`best` names a category even for a page that is off topic."""
        relevances = self.topic.relevances(pages)
        highest = relevances.max(axis=1).tolist()
        rows = [row for row, relevance in enumerate(highest) if best or relevance >= self.min_relevance]
        wanted = [pages[row] for row in rows]
        decisions = self.model.classify(wanted, best=True) if best else self.place(wanted, relevances[rows])
        filings = [Filing(None, 1 - relevance, relevance) for relevance in highest]
        for row, decision in zip(rows, decisions, strict=True):
            filings[row] = Filing(*decision, highest[row])
        return filings

    def place(self, pages: Sequence[Page], relevances: Floats) -> list[Decision]:
        """Where these pages go, supposing that they are on topic."""
        return place(self.model, self.topic, pages, relevances, self.min_relevance)

    def remember(self, id: int, page: Page, template_size: int) -> None:
        """Keep a page's features until its host turns out to repeat more blocks than it does now."""
        kept = replace(page, links=())
        kept.memo.update(page.memo)
        self._keep({id: (template_size, kept)})

    def pages(self, db: Database, ids: Iterable[int]) -> dict[int, Page]:
        """Stored pages; those seen lately come with their features."""
        sizes = template_sizes(db, ids)
        kept = {id: self._pages.pop(id) for id in sizes if id in self._pages}
        loaded = load_pages(db, [id for id in sizes if id not in kept or kept[id][0] != sizes[id]])
        for id, page in loaded.items():
            if id in kept and _length(page) >= UNCHANGED * _length(kept[id][1]):
                page.memo.update(kept[id][1].memo)
            kept[id] = sizes[id], page
        self._keep(kept)
        return {id: kept[id][1] for id in sizes}

    def _keep(self, pages: Mapping[int, tuple[int, Page]]) -> None:
        self._pages.update(pages)
        while len(self._pages) > REMEMBERED:
            self._pages.popitem(last=False)


def _length(page: Page) -> int:
    return sum(map(len, page.sections.values()))
