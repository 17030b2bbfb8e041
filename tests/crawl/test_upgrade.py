"""A database of an earlier format opens whole."""

import json
import sqlite3
from contextlib import closing

from sqlite_utils import Database

from crawler.store.migrations import m001_crawl
from tests.corpus import add_section


def as_first_released(path):
    """Take back what the later migrations did, and leave a topic that today's code cannot read."""
    (seeds,) = (sql for sql in m001_crawl.STATEMENTS if sql.startswith("create table seeds"))
    with closing(Database(path)) as db:
        db.executescript(
            f"""create table kept as select * from seeds; drop table seeds; {seeds};
            insert into seeds select * from kept; drop table kept;
            update models set data = x'00' where name = 'topic';
            delete from _sqlite_migrations where name >= 'm005'"""
        )


def test_pages_and_edits_are_kept_and_the_topic_is_fitted_anew(site, crawl, webgrove):
    add_section(site, "birds", 12, also=["/money/0"])
    add_section(site, "money", 12)
    crawled = crawl([(site.url(f"/birds/{n}"), "Birds") for n in (0, 5)], "--min-score", 0)
    webgrove("category", "rename", "Birds", "Fowl")
    webgrove("file", site.url("/money/3"), "Fowl")
    webgrove("reclassify")
    tables = ["pages", "seeds", "examples", "categories"]
    before = [crawled.query(f"select * from {table}") for table in tables]
    as_first_released(crawled.db)
    assert json.loads(webgrove("classify", site.url("/birds/7"), "--json").stdout)["category"] == "Fowl"
    assert [crawled.query(f"select * from {table}") for table in tables] == before
    with closing(sqlite3.connect(crawled.db)) as db:
        db.execute("insert into seeds (url_id, role) values (1, 'off topic')")
