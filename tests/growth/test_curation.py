"""The user's edits, and that they last."""

import json

import pytest

from classifier.errors import InputError
from classifier.tree import ROOT, SLASH
from crawler.directory import edits
from crawler.store.categories import given_category, load_tree
from crawler.store.database import open_database
from tests import corpus


def seed_meaning(directory, path):
    return given_category(directory.db, load_tree(directory.db), path)


def test_renaming_changes_the_paths_below_and_seeds_follow(directory):
    birds = directory.id("Birds")
    edits.rename_category(directory.db, directory.id("Nature"), " Flora/fauna ")
    assert directory.where("birds") == {f"Flora{SLASH}fauna/Birds"}
    assert seed_meaning(directory, "Nature/Birds") == birds


def test_moving_to_the_top(directory):
    edits.move_category(directory.db, directory.id("Birds"), ROOT)
    assert directory.where("birds") == {"Birds"}


def test_merging_hands_over_pages_examples_and_children(directory):
    for path in ("Nature/Birds/Rare/Extinct", "Nature/Trees/rare", "Nature/Birds/Owls"):
        edits.add_category(directory.db, path)
    trees = directory.id("Trees")
    edits.merge_categories(directory.db, directory.id("Birds"), trees)
    assert directory.paths()[2:] == ["Nature/Trees/Owls", "Nature/Trees/rare", "Nature/Trees/rare/Extinct"]
    assert directory.where("birds") == {"Nature/Trees"}
    assert {example.categories for example in directory.trainer.examples()} == {(trees,)}
    assert seed_meaning(directory, "Nature/Birds") == trees


def test_removed_category_leaves_its_pages_to_the_parent_and_is_not_made_again_by_seeds(directory):
    edits.remove_category(directory.db, directory.id("Birds"))
    assert directory.where("birds") == {"Nature"}
    assert len(directory.trainer.examples()) == 4
    assert seed_meaning(directory, "Nature/Birds") is None
    assert edits.add_category(directory.db, "Nature/Birds") == seed_meaning(directory, "Nature/Birds")


def test_child_may_take_the_path_of_its_removed_parent(directory):
    inner = edits.add_category(directory.db, "Nature/Nature")
    edits.remove_category(directory.db, load_tree(directory.db)[inner].parent)
    assert directory.paths() == ["Birds", "Nature", "Trees"]
    assert directory.id("Nature") == inner


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (lambda db, id: edits.add_category(db, "nature/birds"), "exists already"),
        (lambda db, id: edits.add_category(db, " / "), "needs a name"),
        (lambda db, id: edits.rename_category(db, id("Birds"), "trees"), "Merge the two"),
        (lambda db, id: edits.rename_category(db, id("Birds"), "x" * 201), "longer than"),
        (lambda db, id: edits.move_category(db, id("Nature"), id("Birds")), "into itself"),
        (lambda db, id: edits.merge_categories(db, id("Birds"), id("Birds")), "into itself"),
        (lambda db, id: edits.remove_category(db, 99), "no category"),
        (lambda db, id: edits.file_pages(db, [999], id("Birds")), "no page"),
    ],
)
def test_impossible_edit_is_refused_and_changes_nothing(directory, edit, complaint):
    before = list(directory.db.conn.iterdump())
    with pytest.raises(InputError, match=complaint):
        edit(directory.db, directory.id)
    assert list(directory.db.conn.iterdump()) == before


def test_latest_correction_overrules_a_seed_and_earlier_corrections(directory):
    seed = directory.ids["birds", 1000]
    edits.file_pages(directory.db, [seed], None)

    def answers():
        return [(it.page.url, it.categories) for it in directory.trainer.labels().answers]

    assert answers() == [("http://birds.test/1000", ())]
    edits.file_pages(directory.db, [seed], directory.id("Trees"))
    taught = {example.page.url: example.categories for example in directory.trainer.examples()}
    assert taught["http://birds.test/1000"] == (directory.id("Trees"),)
    assert answers() == [("http://birds.test/1000", (directory.id("Trees"),))]


def test_commands_edit_the_tree_while_a_crawl_has_the_file(directory, webgrove, tmp_path):
    with open_database(tmp_path / "directory.db", exclusive=True):
        webgrove("category", "add", "Travel/Railways", "--description", "Trains and stations")
        webgrove("category", "rename", "Trees", "Nature/Woods")
        webgrove("category", "move", "Birds", "/")
        webgrove("category", "merge", "Railways", "Birds")
        webgrove("category", "remove", "Travel")
        assert "Another webgrove" in webgrove("reclassify", status=1).stderr
    assert directory.paths() == ["Birds", "Nature", "Nature/Woods"]


def test_show_gives_terms_weights_and_evidence(directory, webgrove):
    directory.add("stars")
    directory.grow()
    (path,) = directory.paths("grown")
    shown = json.loads(webgrove("category", "show", path, "--json", "--terms", 5).stdout)
    weights = [it["weight"] for it in shown["terms"]]
    assert (shown["origin"], shown["pages"], len(weights)) == ("grown", 20, 5)
    assert weights == sorted(weights, reverse=True)
    assert {it["term"] for it in shown["terms"]} <= set(corpus.TOPICS["stars"].split())
    assert shown["evidence"]["pages"][0]["url"] in webgrove("category", "show", path).stdout


def test_filing_needs_a_stored_page_and_one_destination(directory, webgrove):
    assert "No page from" in webgrove("file", "http://birds.test/x", "Birds", status=2).stderr
    assert "either" in webgrove("file", "http://birds.test/1", status=2).stderr


def test_edits_outlast_reclassifying_and_a_crawl_with_more_seeds(site, crawl, webgrove):
    for topic in ("birds", "trees", "trains"):
        corpus.add_section(site, topic, 10)
    seeds = [(site.url(f"/{topic}/{n}"), topic.title()) for topic in ("birds", "trees") for n in range(3)]
    crawled = crawl(seeds)
    webgrove("file", site.url("/birds/0"), "Trees")
    webgrove("file", site.url("/birds/5"), "--off-topic")
    webgrove("category", "rename", "Birds", "Fowl")
    requests = len(site.requested)
    webgrove("reclassify")
    assert len(site.requested) == requests
    crawl([*seeds, *((site.url(f"/trains/{n}"), "Trains") for n in range(3))])
    listed = crawled.listed
    assert [listed.get(f"/birds/{n}") for n in (0, 1, 5)] == ["Trees", "Fowl", None]
    assert listed["/trains/0"] == "Trains"
    assert crawled.query("select path from categories order by id") == [("Fowl",), ("Trees",), ("Trains",)]
