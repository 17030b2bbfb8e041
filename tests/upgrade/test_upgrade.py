"""A database of the first release opens whole.

That release wrote `demo-m004.db.xz`: `webgrove demo`, then Birds renamed Fowl, Trees merged into a new Woods,
Sport added and removed, the grown Mushrooms moved under Woods, and the robin filed in Woods.
"""

import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from classifier.page import Page
from crawler import Directory
from crawler.demo.site import site_pages
from crawler.store.database import open_database
from crawler.store.merging.outline import load_outline
from tests.conftest import Crawled

KEPT = [
    "pages",
    "sections",
    "links",
    "frontier",
    "seeds",
    "examples",
    "categories",
    "given_paths",
    "declined",
]


@pytest.fixture
def old(tmp_path, table):
    path = tmp_path / "old.db"
    path.write_bytes(lzma.decompress(Path(__file__).with_name("demo-m004.db.xz").read_bytes()))
    return Crawled(path)


def test_every_row_is_kept_and_the_old_model_still_explains(old):
    columns = "select group_concat(name) from pragma_table_info(?)"
    queries = [f"select {old.query(columns, table)[0][0]} from {table}" for table in KEPT]
    before = list(map(old.query, queries))
    directory = Directory(old.db)
    owl = next(entry for entry in directory.entries("Fowl") if "barn-owl" in entry.url)
    assert "owl" in directory.explain(owl.url).terms
    assert list(map(old.query, queries)) == before
    assert owl.listed_at == owl.fetched_at
    assert directory.status().listed == 38


def test_new_models_keep_the_listing_and_the_correction(old):
    before, directory = old.listed, Directory(old.db)
    (wren,) = directory.classify(Page.from_text(site_pages()["/birds/kingfisher"]))
    assert wren.category == "Nature/Fowl"
    directory.reclassify()
    assert old.listed["/birds/robin"] == "Nature/Woods"
    assert len(before.items() & old.listed.items()) >= 36


def test_its_edits_are_in_the_log_and_carry_over_in_a_merge(old, webgrove, tmp_path):
    with open_database(old.db) as db:
        outline = load_outline(db)
    done = {outline.tree[id].name: {*map(str, actions)} for id, actions in outline.edits.items() if actions}
    assert done == {"Fowl": {"rename"}, "Woods": {"merge", "file"}, "Mushrooms": {"move"}}
    webgrove("demo")
    Directory(tmp_path / "demo.db").merge([old.db], growth=0)
    paths = {it.path for it in Directory(tmp_path / "demo.db").categories()}
    assert {it.path for it in Directory(old.db).categories()} <= paths
    assert not {"Nature/Birds", "Nature/Trees", "Sport"} & paths


def test_pages_that_were_left_in_a_deleted_category_are_repaired(old):
    with closing(sqlite3.connect(old.db, isolation_level=None)) as db:
        (url,) = db.execute(
            "update pages set category_id = 99 where url like '%/birds/%' and not pinned and category_id"
            " returning url"
        ).fetchall()[0]
    directory = Directory(old.db)
    assert "not been filed again" in directory.explain(url).reason
    directory.reclassify()
    assert directory.explain(url).category == "Nature/Fowl"


def test_a_grown_category_that_is_merged_into_a_given_one_stays_there(old):
    directory = Directory(old.db)
    directory.merge_category("Mushrooms", "Fowl")
    directory.reclassify()
    assert {path for url, path in old.listed.items() if "/mushrooms/" in url} == {"Nature/Fowl"}


def test_links_that_an_outage_failed_wait_again_and_no_rest_lasts_for_years(old):
    with closing(sqlite3.connect(old.db, isolation_level=None)) as db:
        for key, reason in enumerate(["HTTP 502", "HTTP 404"]):
            sql = "insert into frontier (key, url, host, state, reason) values (?, '', 'a.test', 'failed', ?)"
            db.execute(sql, [key, reason])
        db.execute("insert into settings values ('resting', json_object('a.test', 4e9, 'b.test', 1))")
    assert Directory(old.db).status().deferred == 1
    assert old.query("select value from settings where name = 'resting'") == [('{"b.test":1}',)]
