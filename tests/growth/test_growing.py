"""Growth on a database, and inside a real crawl."""

import pytest

from crawler.directory import edits
from crawler.models.reclassify import reclassify
from crawler.models.schedule import last_pass
from crawler.store import state
from crawler.store.categories import load_evidence
from tests import corpus


def test_subject_without_a_category_gets_one_with_its_pages_and_evidence(directory):
    directory.add("stars")
    (id,) = directory.grow()
    (path,) = directory.paths("grown")
    assert path.count("/") == 1
    assert path.startswith("Nature/")
    assert directory.where("stars") == {path}
    assert directory.where("birds") == {"Nature/Birds"}
    evidence = load_evidence(directory.db, id)
    assert set(evidence["terms"]) <= set(corpus.TOPICS["stars"].split())
    assert [page["url"].split("/")[2] for page in evidence["pages"]] == ["stars.test"] * 5


def test_later_pages_are_classified_into_it(directory):
    directory.add("stars")
    directory.grow()
    directory.add("stars", numbers=[500])
    assert [directory.category_of("stars", 500)] == directory.paths("grown")


def test_nothing_grows_when_the_tree_describes_every_page(directory):
    assert directory.grow() == []


def test_off_topic_pages_found_nothing(directory):
    directory.add("money", on_topic=False)
    assert directory.grow() == []
    assert directory.where("money") == set()


def test_a_few_odd_pages_found_a_category_only_when_eager(directory):
    directory.add("stars", numbers=range(6))
    assert directory.grow() == []
    assert len(directory.grow(3)) == 1


def test_tree_does_not_depend_on_the_order_of_pages_or_on_growth_along_the_way(new_directory):
    at_once, in_steps = new_directory("one.db"), new_directory("other.db")
    at_once.add("birds", "trees", "stars", "trains")
    at_once.grow()
    for topics, numbers in [(["trains", "trees"], range(12)), (["stars", "birds"], range(20))]:
        in_steps.add(*topics, numbers=numbers)
        in_steps.grow(final=False)
    in_steps.add("trains", "trees", numbers=range(12, 20))
    in_steps.grow()
    assert len(at_once.paths("grown")) == 2
    assert in_steps.paths() == at_once.paths()
    assert in_steps.where("trains") == at_once.where("trains")


def test_provisional_category_keeps_its_id(directory):
    directory.add("stars")
    (id,) = directory.grow(final=False)
    directory.add("stars", numbers=range(20, 30))
    assert directory.grow() == []
    assert [directory.id(path) for path in directory.paths("grown")] == [id]


def test_provisional_category_that_is_no_longer_called_for_is_withdrawn(directory):
    directory.add("stars", numbers=range(6))
    assert directory.grow(3, final=False)
    directory.grow()
    assert directory.paths("grown") == []
    assert all(directory.category_of("stars", number) for number in range(6))


def test_an_edit_settles_a_provisional_category(directory):
    directory.add("stars")
    (id,) = directory.grow(final=False)
    edits.rename_category(directory.db, id, "Night sky")
    directory.grow()
    assert directory.paths("grown") == ["Nature/Night sky"]


def test_later_runs_keep_ids_and_names(directory):
    directory.add("stars")
    (id,) = directory.grow()
    (path,) = directory.paths("grown")
    directory.add("stars", numbers=range(20, 30))
    directory.add("trains")
    assert len(directory.grow()) == 1
    assert directory.id(path) == id
    assert directory.where("stars") == {path}


def test_removed_category_does_not_come_back_even_with_more_pages(directory):
    directory.add("stars")
    (id,) = directory.grow()
    edits.remove_category(directory.db, id)
    directory.add("stars", numbers=range(20, 70))
    directory.add("trains")
    directory.grow()
    assert set(directory.paths("grown")) == directory.where("trains")


def test_growth_leaves_a_corrected_page_where_it_is(directory):
    directory.add("stars")
    edits.file_pages(directory.db, [directory.ids["stars", 3]], directory.id("Birds"))
    assert directory.grow()
    assert directory.category_of("stars", 3) == "Nature/Birds"


def test_pages_outside_the_sample_move_too(directory, monkeypatch):
    monkeypatch.setattr("crawler.models.survey.SAMPLE", 60)
    directory.add("stars", numbers=range(40))
    directory.grow()
    assert directory.where("stars") == set(directory.paths("grown"))


def test_prtfidf_grows_by_its_own_thresholds(directory):
    state.METHOD.set(directory.db, "prtfidf")
    state.outdate_models(directory.db)
    directory.add("stars")
    directory.grow()
    (path,) = directory.where("stars")
    assert path in directory.paths("grown")
    assert path.count("/") == 2  # the thesis makes a child of the best category, never a sibling


def test_crawl_from_bare_urls_grows_a_tree_unless_told_not_to(site, crawl):
    topics = ["birds", "trains", "stars"]
    seeds = [site.url(path) for topic in topics for path in corpus.add_section(site, topic, 24)[:24:6]]
    without = crawl(",".join(seeds), "--growth", 0, "--min-score", 0)
    assert len(without.query("select * from categories")) == 1
    listed = crawl(",".join(seeds), "--min-score", 0).listed
    homes = [{listed[f"/{topic}/{number}"] for number in (1, 8, 15)} for topic in topics]
    assert [len(home) for home in homes] == [1, 1, 1]
    assert len(set.union(*homes)) == 3


@pytest.mark.parametrize("step", ["models.fitted.Models.place", "models.trainer.save_model"])
def test_growth_that_is_cut_short_leaves_no_trace(directory, monkeypatch, step):
    directory.add("stars")
    before = list(directory.db.conn.iterdump())
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(f"crawler.{step}", lambda *_: 1 / 0)
        directory.grow()
    assert list(directory.db.conn.iterdump()) == before
    assert len(directory.grow()) == 1


def test_growth_plans_again_if_the_tree_is_edited_meanwhile(directory, monkeypatch):
    def fit_after_an_edit(examples, tree, real=directory.trainer.fit_model):
        assert not directory.db.conn.in_transaction
        monkeypatch.undo()
        edits.rename_category(directory.db, directory.id("Nature"), "World")
        return real(examples, tree)

    directory.add("stars")
    monkeypatch.setattr(directory.trainer, "fit_model", fit_after_an_edit)
    directory.grow()
    (path,) = directory.paths("grown")
    assert directory.where("stars") == {path} and directory.trainer.current().tree.find(path)


def test_growth_does_not_reuse_a_removed_name(directory):
    directory.add("stars")
    (id,) = directory.grow()
    (path,) = directory.paths("grown")
    edits.reject_category(directory.db, id)
    directory.add("stars", numbers=range(20, 40))
    directory.grow()
    assert path not in directory.paths()


def test_pages_of_a_removed_category_stay_out_of_its_neighbours(directory):
    directory.add("stars")
    edits.remove_category(directory.db, *directory.grow())
    reclassify(directory.trainer)
    directory.add("stars", numbers=range(20, 30))
    assert directory.where("stars") == {"Nature"}


def test_pages_of_a_rejected_category_are_off_topic_and_so_is_their_like(directory):
    directory.add("stars", numbers=range(30))
    edits.reject_category(directory.db, *directory.grow())
    directory.add("stars", numbers=range(30, 35))
    reclassify(directory.trainer)
    assert directory.where("stars") == set()
    assert directory.where("birds") == {"Nature/Birds"}
    assert len(directory.trainer.labels().answers) == edits.TEACHING


@pytest.mark.parametrize(("eagerness", "surveyed"), [(1, 48), (3, 52)])
def test_only_a_more_eager_run_looks_at_the_same_pages_again(directory, eagerness, surveyed):
    last_pass(directory.trainer, 2)
    directory.add("stars", numbers=range(4))
    last_pass(directory.trainer, eagerness)
    assert state.SURVEYED.get(directory.db) == surveyed


def test_a_few_more_pages_grow_nothing_more(directory):
    last_pass(directory.trainer, 1)
    directory.add("stars", numbers=range(4))
    state.outdate_models(directory.db)
    last_pass(directory.trainer, 1)
    assert state.SURVEYED.get(directory.db) == 48
    directory.add("stars", numbers=range(4, 20))
    last_pass(directory.trainer, 1)
    assert state.SURVEYED.get(directory.db) == 68
