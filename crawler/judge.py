"""A database's models together: is a page on topic, and where does it go?"""

from collections import OrderedDict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Self

from classifier.embedding import Table
from classifier.errors import InputError
from classifier.methods import DEFAULT_METHOD
from classifier.model import Model
from classifier.page import DEFAULT_WEIGHTS, Example, Page, Section
from classifier.relevance.brief import Brief
from classifier.relevance.topic import ON_TOPIC, Topic
from classifier.tables import WORDS_ONLY, choose_table
from classifier.tree import CategoryTree
from crawler.store.categories import load_tree
from crawler.store.database import Database, transaction
from crawler.store.examples import load_counterexamples, load_examples
from crawler.store.frontier import count_pages
from crawler.store.pages import Filing, load_pages, sample_ids, template_sizes
from crawler.store.settings import get_setting, load_model, save_model, set_setting

SAMPLE = 700  # crawled pages that the topic is fitted on: more is a little better, and cubic in time
REMEMBERED = 2_000  # pages kept with their features, about 150 MB
UNCHANGED = 0.95  # of its text that a page must keep, when its template grows, to keep its features too


class Judge:
    model: Model
    topic: Topic
    brief: Brief  # only once it has been trained in this process

    def __init__(self, table: Table | None, weights: Mapping[Section, float] = DEFAULT_WEIGHTS) -> None:
        self.table, self.weights = table, weights
        self._edits: int | None = None  # of the user's, when it was last trained
        self._pages: OrderedDict[int, tuple[int, Page]] = OrderedDict()

    @classmethod
    def untrained(cls, db: Database) -> Self:
        weights = get_setting(db, "weights") or DEFAULT_WEIGHTS
        table = choose_table(get_setting(db, "table"))
        return cls(table, {Section(name): weight for name, weight in weights.items()})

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
        examples = self.refit_model(db)
        self.prepare(db, examples if all(it.origin == "given" for it in self.tree) else None)
        self.refit_topic(db, sample)
        with transaction(db):
            self.save_topic(db)
            set_setting(db, "trained", {"edits": self._edits})
            set_setting(db, "outdated_pages", count_pages(db))
            set_setting(db, "table", self.table.name if self.table else WORDS_ONLY)

    def refit_model(self, db: Database) -> list[Example]:
        """Fit and save the model that files pages, and return the examples that it learnt from."""
        method, examples = get_setting(db, "method") or DEFAULT_METHOD, load_examples(db, self.pages)
        self.model = Model.fit(examples, load_tree(db), method=method, table=self.table, weights=self.weights)
        save_model(db, "model", self.model.to_bytes())
        return examples

    def prepare(self, db: Database, examples: Sequence[Example] | None = None) -> None:
        """Read what the user asked for. Grown categories have no say in that, so they never widen it."""
        examples = load_examples(db, self.pages, with_grown=False) if examples is None else examples
        self.brief = Brief.of(examples, self.tree, self.table, counterexamples=load_counterexamples(db))

    def refit_topic(self, db: Database, sample: int = SAMPLE) -> dict[int, Page]:
        """Fit the topic to the crawl so far, and return the pages that stood for it."""
        crawled = self.pages(db, sample_ids(db, sample))
        self.topic = Topic.fit(self.brief, list(crawled.values()), self.weights)
        return crawled

    def save_topic(self, db: Database) -> None:
        save_model(db, "topic", self.topic.to_bytes())

    def decide(self, pages: Sequence[Page], best: bool = False) -> list[Filing]:
        """`best` names a category even for a page that is off topic."""
        return self.file(pages, [self.topic.relevance(page) for page in pages], best)

    def file(self, pages: Sequence[Page], relevances: Sequence[float], best: bool = False) -> list[Filing]:
        wanted = [best or relevance >= ON_TOPIC for relevance in relevances]
        chosen = [page for page, is_wanted in zip(pages, wanted, strict=True) if is_wanted]
        decisions = iter(self.model.classify(chosen, best))
        return [
            Filing(*next(decisions), relevance) if is_wanted else Filing(None, 1 - relevance, relevance)
            for is_wanted, relevance in zip(wanted, relevances, strict=True)
        ]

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
