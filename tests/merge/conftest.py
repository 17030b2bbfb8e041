import shutil
from contextlib import ExitStack

import pytest

from classifier.extract import read_html
from classifier.page import Link
from crawler.directory import edits
from crawler.directory.merging import merge
from crawler.engine.duplicates import Deduplicator
from crawler.frontier.intake import Intake, by_key
from crawler.frontier.ledger import Ledger
from crawler.frontier.scope import Scope
from crawler.frontier.traps import Traps
from crawler.items import DUPLICATE, Visit
from crawler.models.growth import grow
from crawler.models.reclassify import reclassify
from crawler.models.trainer import Trainer
from crawler.store.categories import given_category, load_tree
from crawler.store.database import open_database, transaction
from crawler.store.provenance import page_id
from crawler.store.seeds import EXAMPLE, add_example, add_seed
from crawler.store.state import outdate_models
from crawler.store.visits import add_page
from crawler.urls import url_key
from tests import corpus

TREE = {"birds": "Nature/Birds", "trees": "Nature/Trees", "trains": "Machines/Trains"}


class File:
    """A database that is filled through the crawl's own frontier and deduplicator, without the network."""

    def __init__(self, path, db):
        self.path, self.db = path, db

    def mark(self, url, state, reason=None, score=0.0, parent=None):
        ledger = Ledger(self.db)
        intake = Intake(ledger, Scope(), Traps({}, 0), 0, None)
        if parent:
            intake.add_links(intake.add(parent), by_key([Link(url, "see also")]))
        candidate = intake.add(url)
        candidate.score = score
        ledger.mark(candidate, state, reason)
        ledger.flush()
        return candidate

    def store(self, url, html, canonical=None):
        visit = Visit(self.mark(url, "done"), url, page=read_html(html, url).page, canonical=canonical)
        original = Deduplicator(self.db).admit(visit)
        visit.excluded = DUPLICATE if original else None
        add_page(self.db, visit, original)
        return visit.candidate.id

    def seed(self, tree):
        for topic, path in tree.items():
            category = given_category(self.db, load_tree(self.db), path)
            for number in range(1000, 1003):
                id = self.store(f"http://{topic}.test/{number}", corpus.page(topic, number))
                add_seed(self.db, id, category, EXAMPLE, named=True)
                add_example(self.db, id, category)

    def add(self, topic, numbers):
        with transaction(self.db):
            for number in numbers:
                self.store(f"http://{topic}.test/{number}", corpus.page(topic, number))

    def grow(self):
        outdate_models(self.db)
        reclassify(trainer := Trainer(self.db))
        return grow(trainer)

    def id(self, path):
        return load_tree(self.db).find(path) if path else None

    def edit(self, verb, path="", other=""):
        match verb:
            case "add":
                edits.add_category(self.db, path, other)
            case "rename":
                edits.rename_category(self.db, self.id(path), other)
            case "move":
                edits.move_category(self.db, self.id(path), self.id(other))
            case "merge":
                edits.merge_categories(self.db, self.id(path), self.id(other))
            case "remove":
                edits.remove_category(self.db, self.id(path))
            case "file":
                edits.file_pages(self.db, [page_id(self.db, url_key(path))], self.id(other))

    def query(self, sql, *parameters):
        return self.db.execute(sql, parameters).fetchall()

    def paths(self, origin=None):
        sql = "select path from categories where origin = ifnull(?, origin) order by path"
        return [path for (path,) in self.query(sql, origin)]

    @property
    def listed(self):
        return dict(self.query("select url, category from directory"))

    def where(self, topic):
        return {path for url, path in self.listed.items() if f"//{topic}.test" in url}

    def dump(self):
        return list(self.db.conn.iterdump())


@pytest.fixture
def files(tmp_path):
    """Makes a file with these seeds, or a copy of another file."""
    with ExitStack() as stack:

        def make(name, tree=TREE, like=None):
            path = tmp_path / f"{name}.db"
            if like:
                like.query("pragma wal_checkpoint(truncate)")
                shutil.copy(like.path, path)
            is_new = not path.exists()
            made = File(path, stack.enter_context(open_database(path, create=True)))
            if is_new:
                with transaction(made.db):
                    made.seed(tree)
            return made

        yield make


@pytest.fixture
def merged(files, tmp_path):
    """Merges, checks that the result is sound and that merging again changes nothing, and returns it."""

    def run(*sources, into="merged", **options):
        paths, target = [source.path for source in sources], tmp_path / f"{into}.db"
        contributions = merge(paths, target, **options)
        result = files(into)
        result.conflicts = [conflict for it in contributions for conflict in it.conflicts]
        assert result.query("pragma integrity_check") == [("ok",)]
        assert {row[0] for row in result.query("pragma foreign_key_check")} == set()
        assert result.query("select * from tally where count order by 1, 2") == result.query(
            "select state, ifnull(reason, ''), count(*) from frontier group by 1, 2 order by 1, 2"
        )
        before = result.dump()
        assert not any(it.changed for it in merge(paths, target, **options))
        assert result.dump() == before
        return result

    return run
