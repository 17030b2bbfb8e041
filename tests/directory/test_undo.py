"""Taking edits back, and the record of what changed."""

import json

import pytest

import crawler
from classifier.errors import InputError
from crawler.store.changes import reported_run
from crawler.store.seeds import add_example, add_seed
from crawler.store.suggestions import hold

OWL, SWIFT, OAK = (f"https://example.org/{it}" for it in ("barn-owl", "swift", "oak"))
EDITS = {
    "add": lambda it: it.add_category("Sea/Fish", "Things with fins"),
    "describe": lambda it: it.describe_category("Birds", "Things with wings"),
    "rename": lambda it: it.rename_category("Nature", "Life"),
    "move": lambda it: it.move_category("Birds", "Space"),
    "merge": lambda it: it.merge_category("Space", "Nature"),
    "remove": lambda it: it.remove_category("Birds"),
    "remove the top": lambda it: it.remove_category("Nature"),
    "reject": lambda it: it.remove_category("Nature", off_topic=True),
    "keep": lambda it: it.keep_category("Trees"),
    "title": lambda it: it.set_title("Outdoors"),
    "file": lambda it: it.file("https://example.org/tax-forms", "Space"),
    "file an example": lambda it: it.file(OWL, None),
    "file many": lambda it: it.file_many(it.matching("*/s* */oak */atom"), "Space"),
    "reword": lambda it: it.edit_entry(OAK, title="The oak", summary=""),
    "accept": lambda it: it.accept_suggestion("physics", "Space"),
    "decline": lambda it: it.decline_suggestion("Physics"),
    "decline as off topic": lambda it: it.decline_suggestion("Physics", off_topic=True),
}
BOOKKEEPING = ("changes", "moves", "journal", "unreported", "sqlite_sequence", "settings", "search")


@pytest.fixture
def api(nature):
    birds = nature.category("Nature/Birds")
    add_seed(nature.db, 1, birds, "example", named=True)
    add_example(nature.db, 1, birds)
    nature.add("Ring", "Space/Birds of space", confidence=1 / 3)
    hold(nature.db, "Physics", {"home": "Space", "pages": [], "terms": []}, [nature.add("Atom", "Space")])
    with reported_run(nature.db, "Crawled"):
        return crawler.Directory(nature.path)


def contents(db):
    tables = [it for it in db.table_names() if not it.startswith(BOOKKEEPING)]
    titles = db.execute("select value from settings where name = 'titles'").fetchall()
    return {it: sorted(db.execute(f"select * from {it}"), key=repr) for it in tables} | {"titles": titles}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_undo_restores_every_row(nature, api, edit):
    before = contents(nature.db)
    edit(api)
    assert contents(nature.db) != before
    (undoing,) = api.undo()
    assert contents(nature.db) == before
    made = api.changes()[1]
    assert (made.is_undone, made.added, made.moved) == (True, undoing.dropped, undoing.moved)
    with pytest.raises(InputError, match="no edit to undo"):
        api.undo()


def test_edits_are_undone_one_after_another_or_all_at_once(nature, api):
    states = []
    for name in ("title", "file", "accept", "add", "move", "file an example", "rename", "remove"):
        states.append((contents(nature.db), api.changes(1)[0].id + 1))
        EDITS[name](api)
    for state, _ in reversed(states[5:]):
        api.undo()
        assert contents(nature.db) == state
    assert len(api.undo(states[0][1])) == 5
    assert contents(nature.db) == states[0][0]


def test_edit_that_fails_or_changes_nothing_is_not_recorded(api):
    before = api.changes()
    api.rename_category("Birds", "Birds")
    with pytest.raises(InputError):
        api.file_many([OAK, 999], None)
    assert api.changes() == before


def test_undo_keeps_what_a_crawl_did_since(nature, api):
    api.remove_category("Trees")
    api.add_category("Nature/Fish")
    nature.add("Pike", None)
    nature.db.execute("update pages set category_id = ? where title = 'Pike'", [api.tree().find("Fish")])
    nature.db["categories"].insert(
        {"parent_id": 1, "name": "TREES", "path": "Nature/TREES", "origin": "grown"}
    )
    nature.add("Elm", None)
    nature.db.execute("update pages set category_id = ? where title = 'Elm'", [api.tree().find("TREES")])
    api.undo()
    api.undo()
    listed = nature.listed()
    assert (listed["Pike"], listed["Elm"], listed["Oak"]) == ("Nature", "Nature/Trees", "Nature/Trees")


def test_category_that_seeds_have_named_since_outlasts_its_undo(nature, api):
    api.add_category("Fish")
    nature.add("Pike", "Fish")
    api.undo()
    assert nature.listed()["Pike"] == "Fish"


def test_suggested_pages_are_published_only_once_they_are_decided_on(nature, api):
    assert "Atom" not in nature.listed()
    assert "“Physics”" in api.explain("example.org/atom").reason
    assert api.accept_suggestion("Physics", name="Matter") == "Matter"
    assert (nature.listed()["Atom"], api.suggestions()) == ("Matter", [])
    api.undo()
    api.decline_suggestion("Physics")
    assert nature.listed()["Atom"] == "Space"


def test_edit_during_a_run_is_not_counted_twice(nature, api):
    with reported_run(nature.db, "Crawled"):
        nature.add("Heron")
        api.file(OAK, None)
        nature.db.execute("update pages set excluded = 'noindex' where title = 'Heron'")
        nature.add("Elm", "Nature/Shrubs")
    run, edit = api.changes(2)
    assert (str(run), run.new_categories) == ("Crawled: 1 page added.", ["Nature/Shrubs"])
    assert list(api.moves(edit.id)) == [(OAK, "Oak", "Nature/Trees", None)]


def test_moves_of_a_killed_run_are_reported_by_the_next(nature, api):
    nature.add("Heron")
    with reported_run(nature.db, "Crawled"):
        pass
    assert [it.added for it in api.changes(2)] == [0, 1]


def test_command_line_edits_shows_and_undoes(nature, api, webgrove):
    before = nature.listed()
    assert webgrove("file", "--pattern", "*/b*", "--off-topic", "--dry-run").stdout.split() == [
        OWL,
        "https://example.org/birch",
    ]
    assert "Filed 2 pages in Space: 2 pages moved." in webgrove("file", OAK, SWIFT, "Space").stderr
    rows = list(map(json.loads, webgrove("changes", "--json").stdout.splitlines()))
    assert [(it["change"], it["url"], it["source"]) for it in rows] == [
        ("moved", SWIFT, "Nature/Birds"),
        ("moved", OAK, "Nature/Trees"),
    ]
    webgrove("entry", OAK, "--title", "The oak")
    webgrove("category", "remove", "Space", "--off-topic")
    assert "removed  Space" in webgrove("changes").stdout
    assert "Physics (1 page" in webgrove("category", "suggestions").stdout
    edits = list(map(json.loads, webgrove("undo", "--list", "--json").stdout.splitlines()))
    assert len(edits) == 3
    assert "Undid: Removed Space as off topic: 4 pages added." in webgrove("undo").stdout
    webgrove("undo", "--to", edits[-1]["id"])
    assert nature.listed() == before
    assert "no edit to undo" in webgrove("undo", status=2).stderr
    assert "No stored page" in webgrove("file", "--pattern", "*/none", "Space", status=2).stderr
    webgrove("file", OAK, "Space", "--off-topic", status=2)
