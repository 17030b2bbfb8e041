from contextlib import ExitStack

import pytest

from classifier.extract import read_html
from classifier.page import EXTRACTED
from crawler.items import Filing
from crawler.models.growth import grow
from crawler.models.trainer import Trainer
from crawler.store.categories import given_category, load_tree
from crawler.store.database import open_database, transaction
from crawler.store.pages import file_pages
from crawler.store.seeds import add_example
from crawler.urls import url_key
from tests import corpus


class Directory:
    """A database as a crawl leaves it in which every page was on topic, unless it is said not to be."""

    def __init__(self, db):
        self.db, self.ids = db, {}

    def store(self, topic, number):
        url = f"http://{topic}.test/{number}"
        page = read_html(corpus.page(topic, number), url).page
        id = self.ids[topic, number] = len(self.ids) + 1
        where = {"id": id, "url": url, "host": page.host}
        self.db["frontier"].insert({**where, "key": url_key(url), "state": "done"})
        self.db["pages"].insert(
            {**where, "title": page.title, "description": "", "sequence": id, "fetched_at": "2020-01-01"}
        )
        self.db["sections"].insert({"page_id": id, **{str(it): page.sections[it] for it in EXTRACTED}})
        return id

    def seed(self, **categories):
        for topic, path in categories.items():
            category = given_category(self.db, load_tree(self.db), path)
            for number in range(1000, 1004):
                add_example(self.db, self.store(topic, number), category)
        self.trainer = Trainer(self.db)
        self.trainer.current()

    def add(self, *topics, numbers=range(20), on_topic=True):
        with transaction(self.db):
            ids = [self.store(topic, number) for topic in topics for number in numbers]
            if on_topic:
                decisions = self.trainer.current().model.classify(list(self.trainer.pages(ids).values()))
                file_pages(self.db, [(id, Filing(*it, 1.0)) for id, it in zip(ids, decisions, strict=True)])

    def grow(self, *arguments, **options):
        return grow(self.trainer, *arguments, **options)

    def id(self, path):
        return load_tree(self.db).find(path)

    def paths(self, origin=None):
        tree = load_tree(self.db)
        return sorted(tree.path(it.id) for it in tree if origin in (None, it.origin))

    def where(self, topic):
        """The categories in which a topic's pages are listed."""
        rows = self.db.execute("select distinct category from directory where host = ?", [f"{topic}.test"])
        return {path for (path,) in rows}

    def category_of(self, topic, number):
        sql = "select category from directory where page_id = ?"
        return next((path for (path,) in self.db.execute(sql, [self.ids[topic, number]])), None)


@pytest.fixture
def new_directory(tmp_path):
    with ExitStack() as stack:

        def make(name="directory.db"):
            made = Directory(stack.enter_context(open_database(tmp_path / name, create=True)))
            made.seed(birds="Nature/Birds", trees="Nature/Trees")
            return made

        yield make


@pytest.fixture
def directory(new_directory):
    """Birds and trees under Nature, with 4 seeds and 20 more pages each."""
    made = new_directory()
    made.add("birds", "trees")
    return made
