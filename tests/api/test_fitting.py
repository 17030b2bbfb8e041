"""Fits stop neither the crawl nor the editor, and what they made for an older tree is never written."""

import sqlite3
from contextlib import closing

import pytest

from classifier.model import Model
from classifier.relevance.topic import Topic
from crawler import Directory
from crawler.models.fitted import Models
from crawler.models.schedule import Schedule
from crawler.pipelines.store import StorePipeline
from tests.conftest import Crawled, wait_until


@pytest.fixture
def during(monkeypatch):
    """Does something once, in the middle of the nth call of a method."""

    def arrange(owner, name, action, call=1):
        real, calls = getattr(owner, name), []

        def method(*args, **kwargs):
            calls.append(None)
            if len(calls) == call:
                action()
            return real(*args, **kwargs)

        monkeypatch.setattr(owner, name, method)
        return calls

    return arrange


def test_requests_go_on_and_pages_are_stored_during_a_refit(run, during, tmp_path):
    crawled, stored = Crawled(tmp_path / "directory.db"), []

    def wait_for_the_crawl():
        stored.append(len(crawled.pages))
        wait_until(lambda: len(crawled.pages) == 55)

    during(Topic, "fit", wait_for_the_crawl, call=3)
    assert len(run().listed) == 40 and stored[0] < 40


def test_a_fit_holds_no_lock_and_is_made_again_if_the_tree_changed(run, during):
    directory = Directory((crawled := run()).db)
    fits = during(Model, "fit", lambda: directory.merge_category("Trains", "Birds"))
    directory.reclassify()
    assert len(fits) == 2 and list(crawled.listed.values()) == ["Hobbies/Birds"] * 40


@pytest.mark.parametrize("in_a_crawl", [False, True], ids=["reclassify", "last pass"])
def test_a_merge_while_pages_are_judged_again_leaves_none_behind(run, during, tmp_path, in_a_crawl):
    directory = Directory(tmp_path / "directory.db")
    crawled = run(max_pages=30 if in_a_crawl else 100)
    during(Models, "classify", lambda: directory.merge_category("Trains", "Birds"))
    run() if in_a_crawl else directory.reclassify()
    assert list(crawled.listed.values()) == ["Hobbies/Birds"] * 40


def test_a_merge_while_pages_are_on_their_way_leaves_none_behind(run, during, tmp_path):
    during(
        StorePipeline,
        "process_batch",
        lambda: Directory(tmp_path / "directory.db").merge_category("Trains", "Birds"),
        7,
    )
    assert list(run().listed.values()) == ["Hobbies/Birds"] * 40


@pytest.mark.parametrize("sql", ["update pages set category_id = 99", "delete from categories"])
def test_the_schema_keeps_pages_in_categories_that_exist(run, sql):
    with closing(sqlite3.connect(run(max_pages=5).db)) as db, pytest.raises(sqlite3.IntegrityError):
        db.execute(sql)


def test_an_edit_during_a_crawl_is_learnt_before_the_next_refit_is_due(run, during, tmp_path, monkeypatch):
    monkeypatch.setattr("crawler.models.schedule.REFIT_GAPS", (1000, 1000))
    during(
        StorePipeline, "process_batch", lambda: Directory(tmp_path / "directory.db").add_category("Art"), 7
    )
    refits = during(Schedule, "refit", lambda: None)
    run()
    assert len(refits) == 2
