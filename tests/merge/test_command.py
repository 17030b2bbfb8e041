import json
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest

from classifier.errors import InputError, WebgroveError
from crawler.directory import merging
from crawler.store.database import open_database
from tests import corpus
from tests.conftest import COMMAND, Crawled


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[ab].db*")}


def test_two_crawls_become_one_that_every_command_can_use(sites, crawl, webgrove, tmp_path):
    birds, trees = sites(), sites()
    corpus.add_section(birds, "birds", 20)
    corpus.add_section(trees, "trees", 20)
    seeds = [(birds.url(f"/birds/{it}"), "Nature/Birds") for it in range(3)]
    seeds += [(trees.url(f"/trees/{it}"), "Nature/Trees") for it in range(3)]
    crawl(seeds, "--db", "a.db", "--max-pages", 14, "--focus", "Birds")
    crawl(seeds, "--db", "b.db", "--max-pages", 14, "--focus", "Trees")
    fetched = {*Crawled(tmp_path / "a.db").pages, *Crawled(tmp_path / "b.db").pages}
    webgrove("category", "rename", "Birds", "Aves", "--db", "a.db")
    webgrove("category", "rename", "Birds", "Fowl", "--db", "b.db")
    before = contents(tmp_path)

    told = webgrove("merge", "a.db", "b.db").stdout
    assert "Conflict: 'Nature/Aves' keeps its name, and is not renamed 'Fowl'." in told
    assert contents(tmp_path) == before
    result = Crawled(tmp_path / "directory.db")
    assert set(result.pages) == fetched
    assert len(fetched) > 14
    assert result.query("pragma journal_mode") == [("wal",)]

    saved = result.db.read_bytes()
    again = webgrove("merge", "a.db", "b.db", "--json").stdout.splitlines()
    assert [json.loads(line)["changed"] for line in again] == [False, False]
    assert result.db.read_bytes() == saved

    assert json.loads(webgrove("status", "--json").stdout)["pages"] == len(fetched)
    assert "Listed in Nature/Trees" in webgrove("explain", trees.url("/trees/4")).stdout
    asked = len(birds.requested), len(trees.requested)
    assert len(crawl(seeds, "--min-score", 0).pages) == 40
    assert not fetched & {*birds.requested[asked[0] :], *trees.requested[asked[1] :]}
    assert set(result.listed.values()) == {"Nature/Aves", "Nature/Trees"}
    assert "unchanged" in webgrove("refresh", "--delay", 0).stderr


def test_crawls_from_bare_urls_are_related_by_their_seeds(site, crawl, webgrove, tmp_path):
    paths = corpus.add_section(site, "birds", 12)
    for name, starts in ("a.db", paths[:2]), ("b.db", paths[1:5]):
        crawl(",".join(map(site.url, starts)), "--db", name, "--max-pages", 6)
    with open_database(tmp_path / "b.db") as db:
        (name,) = db.execute("select path from categories").fetchone()
    webgrove("category", "rename", name, "My birds", "--db", "b.db")
    merging.merge([tmp_path / "a.db", tmp_path / "b.db"], tmp_path / "c.db")
    assert set(Crawled(tmp_path / "c.db").listed.values()) == {"My birds"}


@pytest.mark.parametrize(
    ("sources", "target", "message"),
    [
        ("a.db other.db", "new.db", "no category in common"),
        ("other.db", "a.db", "no category in common"),
        ("a.db", "link.db", "both a source and the target"),
        ("a.db missing.db", "new.db", "missing.db does not exist"),
        ("a.db notes.txt", "new.db", "notes.txt is not a webgrove database"),
        ("a.db empty.db", "new.db", "empty.db is not a webgrove database"),
        ("a.db foreign.db", "new.db", "foreign.db is not a webgrove database"),
        ("a.db", "foreign.db", "foreign.db is not a webgrove database"),
        ("a.db", "nowhere/new.db", "does not exist"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(files, tmp_path, sources, target, message):
    files("a"), files("other", {"money": "Money"})
    (tmp_path / "link.db").symlink_to("a.db")
    (tmp_path / "notes.txt").write_text("Not a database. " * 100)
    (tmp_path / "empty.db").touch()
    with closing(sqlite3.connect(tmp_path / "foreign.db")) as foreign:
        foreign.execute("create table pages (url)")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.db")}
    with pytest.raises(InputError, match=message):
        merging.merge([tmp_path / name for name in sources.split()], tmp_path / target)
    assert {path: path.read_bytes() for path in tmp_path.glob("*.db")} == before


def test_a_damaged_source_leaves_the_target_as_it_was(files, tmp_path):
    target, good, bad = files("target"), files("good"), files("bad")
    good.add("birds", range(3))
    bad.add("trees", [1])
    bad.query("pragma wal_checkpoint(truncate)")
    ((page,),) = bad.query("select rootpage from sqlite_master where name = 'sections'")
    data = bytearray(bad.path.read_bytes())
    data[(page - 1) * 4096 : page * 4096] = b"\xff" * 4096
    (tmp_path / "damaged.db").write_bytes(data)
    before = target.dump()
    with pytest.raises(WebgroveError, match=r"damaged\.db"):
        merging.merge([good.path, tmp_path / "damaged.db"], target.path)
    assert target.dump() == before


def test_a_kill_leaves_the_target_as_it_was(files, tmp_path):
    target, source = files("target"), files("source")
    source.add("birds", range(200))
    before = target.dump()
    command = [*COMMAND, "merge", source.path, "--db", target.path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("Training"))
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert target.dump() == before
    assert merging.merge([source.path], target.path)[0].pages == 200


def test_an_edit_made_during_a_merge_is_not_overwritten(files, monkeypatch):
    target, source = files("target"), files("source")
    source.add("birds", [1])
    monkeypatch.setattr(merging, "last_pass", lambda *_: target.edit("rename", "Birds", "Aves"))
    with pytest.raises(WebgroveError, match="edited meanwhile"):
        merging.merge([source.path], target.path)
    assert "Nature/Aves" in target.paths()


def test_a_target_that_is_being_crawled_is_refused(files):
    target, source = files("target"), files("source")
    with open_database(target.path, exclusive=True), pytest.raises(WebgroveError, match="Another webgrove"):
        merging.merge([source.path], target.path)
