import numpy as np
import pytest

from classifier.relevance.topic import Topic
from crawler.directory.edits import keep_category
from crawler.store.categories import given_category, load_tree

OWL = "http://birds.test/1"


def edited(files, name, edits, **options):
    file = files(name, **options)
    file.add("birds", [1] if "like" not in options else [])
    for edit in edits:
        file.edit(*edit)
    return file


def outcome(file):
    return file.paths(), file.query(
        """select pages.url, path, examples.origin from examples join pages on pages.id = page_id
        left join categories on categories.id = examples.category_id
        where examples.origin = 'correction'
            or page_id not in (select page_id from examples where origin = 'correction') order by 1, 2, 3"""
    )


EDITS = {
    "rename": [("rename", "Birds", "Aves")],
    "change of case": [("rename", "Birds", "BIRDS")],
    "swap": [("rename", "Birds", "X"), ("rename", "Trees", "Birds"), ("rename", "X", "Trees")],
    "move": [("move", "Trees", "Machines")],
    "inversion": [("move", "Birds", ""), ("move", "Nature", "Birds")],
    "move to a new parent": [("add", "Sky"), ("move", "Birds", "Sky")],
    "merge": [("merge", "Trees", "Birds")],
    "merge into a new category": [("add", "Wood"), ("merge", "Trees", "Wood")],
    "merge of parents": [("merge", "Machines", "Nature"), ("rename", "Nature", "World")],
    "merges in a row": [("merge", "Trees", "Birds"), ("merge", "Birds", "Trains")],
    "removal": [("remove", "Trees")],
    "removal of a parent": [("remove", "Nature")],
    "removal of a moved parent": [("move", "Nature", "Machines"), ("remove", "Nature")],
    "a name used again": [("rename", "Birds", "Old"), ("add", "Nature/Birds")],
    "a merged name used again": [("merge", "Trees", "Birds"), ("add", "Nature/Trees")],
    "correction": [("file", OWL, "Trains")],
    "off topic": [("file", OWL, "")],
    "corrected seed": [("file", "http://trees.test/1000", "Birds")],
    "correction in a new category": [("add", "Nature/Birds/Owls"), ("file", OWL, "Owls")],
    "correction in a removed category": [("file", OWL, "Trees"), ("remove", "Trees")],
}


@pytest.mark.parametrize("edits", EDITS.values(), ids=EDITS)
@pytest.mark.parametrize("order", [1, -1], ids=["first", "second"])
def test_edits_in_one_file_are_kept_wherever_it_is_named(files, merged, edits, order):
    file, plain = edited(files, "a", edits), edited(files, "b", [])
    result = merged(*[file, plain][::order], eagerness=0)
    assert outcome(result) == outcome(file)
    assert result.conflicts == []
    for path in ("Nature/Birds", "Nature/Trees", "Machines/Trains"):
        meant = [
            (tree := load_tree(it.db)).path(given_category(it.db, tree, path) or 0) for it in (file, result)
        ]
        assert meant[0] == meant[1]


def test_different_edits_to_one_category_add_up(files, merged):
    renamed = edited(files, "a", [("rename", "Birds", "Aves")])
    moved = edited(files, "b", [("move", "Birds", "Machines"), ("add", "Machines/Birds", "With feathers")])
    corrected = edited(files, "c", [("file", "http://trains.test/1000", "Birds")])
    result = merged(renamed, moved, corrected)
    assert result.listed["http://trains.test/1000"] == "Machines/Aves"
    assert result.query("select description from categories where name = 'Aves'") == [("With feathers",)]
    assert result.conflicts == []


CONFLICTS = {
    "names": (("rename", "Birds", "Aves"), ("rename", "Birds", "Fowl")),
    "places": (("move", "Birds", ""), ("move", "Birds", "Machines")),
    "a circle": (("move", "Nature", "Machines"), ("move", "Machines", "Nature")),
    "name and removal": (("rename", "Trees", "Wood"), ("remove", "Trees")),
    "name and merge": (("rename", "Trees", "Wood"), ("merge", "Trees", "Birds")),
    "merge and removal": (("merge", "Trees", "Birds"), ("remove", "Trees")),
    "heirs": (("merge", "Trees", "Birds"), ("merge", "Trees", "Trains")),
    "opposite merges": (("merge", "Trees", "Birds"), ("merge", "Birds", "Trees")),
    "corrections": (("file", OWL, "Trees"), ("file", OWL, "")),
    "correction and removal": (("file", OWL, "Machines"), ("remove", "Machines")),
}


@pytest.mark.parametrize("edits", CONFLICTS.values(), ids=CONFLICTS)
@pytest.mark.parametrize("order", [1, -1], ids=["forwards", "backwards"])
def test_in_a_conflict_the_earlier_file_wins_and_the_user_is_told(files, merged, edits, order):
    first, second = (edited(files, name, [edit]) for name, edit in zip("ab", edits[::order], strict=True))
    result = merged(first, second, eagerness=0)
    assert outcome(result) == outcome(first)
    assert len(result.conflicts) == 1


def test_a_category_is_not_merged_into_one_that_was_moved_below_it(files, merged):
    edits = [("move", "Birds", "Trees"), ("merge", "Trees", "Birds"), ("merge", "Birds", "Trains")]
    result = merged(*(edited(files, name, [edit]) for name, edit in zip("abc", edits, strict=True)))
    assert result.where("trees") == {"Nature/Trees"}
    assert len(result.conflicts) == 2


def test_categories_that_are_given_one_name_become_one(files, merged):
    one = edited(files, "a", [("rename", "Birds", "Life")])
    result = merged(one, edited(files, "b", [("rename", "Trees", "Life")]))
    assert result.where("birds") == result.where("trees") == {"Nature/Life"}
    assert len(result.conflicts) == 1


def test_copies_of_one_file_share_the_categories_that_the_user_added(files, merged):
    base = edited(files, "a", [("add", "Nature/Owls"), ("add", "Nature/Elms"), ("add", "Nature/Night")])
    base.edit("file", OWL, "Night")
    edits = [("rename", "Owls", "Raptors"), ("remove", "Elms"), ("merge", "Night", "Raptors")]
    copy = edited(files, "b", edits, like=base)
    result = merged(base, copy)
    assert outcome(result) == outcome(copy)
    assert result.conflicts == []


def test_merging_again_does_not_undo_edits_made_since(files, merged):
    source = edited(
        files, "a", [("rename", "Birds", "Aves"), ("remove", "Trees"), ("add", "Sky"), ("add", "Sea")]
    )
    result = merged(source)
    for edit in [
        ("rename", "Aves", "Birds"),
        ("add", "Nature/Trees"),
        ("rename", "Sky", "Air"),
        ("remove", "Sea"),
    ]:
        result.edit(*edit)
    before = result.paths()
    source.add("birds", [2])
    assert merged(source).paths() == before


@pytest.fixture
def workers(files, monkeypatch):
    """Two files, each with enough pages about stars to have grown a category for them."""
    # Only a table knows that stars are nature.
    monkeypatch.setattr(
        Topic, "relevances", lambda topic, pages: np.ones((len(pages), len(topic.categories)))
    )
    made = [files(name, {"birds": "Nature/Birds", "trees": "Nature/Trees"}) for name in "ab"]
    for start, file in zip((0, 100), made, strict=True):
        for topic in ("birds", "trees", "stars"):
            file.add(topic, range(start, start + 20))
        file.grow()
        (file.stars,) = file.where("stars")
        assert file.paths("grown") == [file.stars]
    return made


def test_categories_grow_once_over_the_whole(workers, merged):
    result = merged(*workers)
    assert [*result.where("stars")] == result.paths("grown")
    assert result.query("select json_extract(evidence, '$.size') from categories where origin = 'grown'") == [
        (40,)
    ]


@pytest.mark.parametrize("into", ["merged", "a"])
def test_a_renamed_grown_category_takes_the_pages_of_all_files(workers, merged, into):
    second = workers[1]
    second.edit("rename", second.stars, "Heavens")
    result = merged(*([second] if into == "a" else workers), into=into)
    assert [*result.where("stars")] == result.paths("grown") == second.paths("grown")


def test_an_approved_category_is_kept(workers, merged):
    keep_category(workers[1].db, workers[1].id(workers[1].stars))
    result = merged(*workers)
    sql = "select path, evidence from categories join edits on categories.id = category_id"
    sql += " where action = 'keep'"
    assert result.query(sql) == workers[1].query(sql) != []


@pytest.mark.parametrize("edit", [("remove",), ("merge", "Trees")])
def test_a_refused_category_does_not_grow_back(workers, merged, edit):
    workers[1].edit(edit[0], workers[1].stars, *edit[1:])
    result = merged(*workers)
    evidence = result.query("select evidence from categories where origin = 'grown'")
    assert "stars.test" not in str(evidence)
    assert result.where("stars")
