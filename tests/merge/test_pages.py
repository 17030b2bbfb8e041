import pytest

from classifier.extract import read_html
from classifier.page import Example
from crawler.directory.explanation import explain
from crawler.directory.merging import merge
from crawler.items import DEAD, ELSEWHERE, OUTSIDE
from crawler.store.examples import add_trained_examples, count_examples
from crawler.store.revisits import note_failure, retire
from crawler.store.state import HOSTS, METHOD, TEAM, WORKER
from tests import corpus

ONE, OTHER, THIRD = "http://one.test/owl", "http://other.test/owl", "http://third.test/owl"
OWL = corpus.page("birds", 1)
SEED = "http://birds.test/1000"


@pytest.fixture
def a(files):
    return files("a")


@pytest.fixture
def b(files):
    return files("b")


def copies(file):
    sql = "select copy.url, pages.url from pages copy join pages on pages.id = copy.duplicate_of"
    return dict(file.query(sql))


def state(file, url):
    return file.query("select state, reason from frontier where url = ?", url)[0]


def test_a_page_that_both_have_is_kept_once_with_its_later_text(a, b, merged):
    a.store(ONE + "?x=1&y=2", OWL)
    b.store(ONE + "?y=2&x=1", corpus.page("trees", 1))
    a.query("update pages set fetched_at = '2020-01-01T00:00:00Z'")
    for result in merged(a, b), merged(b, a, into="reversed"):
        assert [path for url, path in result.listed.items() if ONE in url] == ["Nature/Trees"]
        assert result.query("select count(*), max(sequence) from pages") == [(10, 10)]
        assert count_examples(result.db) == 9


def test_a_near_copy_in_another_file_is_not_listed(a, b, merged):
    a.store(ONE, OWL)
    b.store(OTHER, corpus.page("birds", 1, body="<p>Reprinted with thanks.</p>"))
    b.store(THIRD, OWL)
    b.add("birds", [2])
    result = merged(a, b)
    assert copies(result) == {OTHER: ONE, THIRD: ONE}
    assert {ONE, OTHER, THIRD, "http://birds.test/2"} & set(result.listed) == {ONE, "http://birds.test/2"}


@pytest.mark.parametrize("order", [1, -1])
def test_the_canonical_page_is_listed_whichever_file_has_it(a, b, merged, order):
    a.store(ONE, OWL)
    b.store(OTHER, OWL.replace("<ul>", f"<p>{corpus.text('birds', 2)}<ul>"), canonical=ONE)
    assert copies(merged(*[a, b][::order])) == {OTHER: ONE}


def test_pages_that_claim_one_address_need_less_in_common(a, b, merged):
    a.store(ONE, OWL, canonical=THIRD)
    b.store(OTHER, OWL.replace("<ul>", f"<p>{corpus.text('birds', 2)}<ul>"), canonical=THIRD)
    assert copies(merged(a, b)) == {OTHER: ONE}


def test_the_copy_that_the_user_filed_is_the_one_listed(a, b, files, merged):
    a.store(ONE, OWL)
    b.store(OTHER, OWL)
    b.edit("file", OTHER, "Trains")
    (c := files("c")).store(THIRD, OWL)
    result = merged(a, b, c)
    assert copies(result) == {ONE: OTHER, THIRD: OTHER}
    assert result.listed[OTHER] == "Machines/Trains"


def test_copies_filed_differently_are_a_conflict(a, b, merged):
    for file, url, category in (a, ONE, "Trees"), (b, OTHER, "Trains"):
        file.store(url, OWL)
        file.edit("file", url, category)
    result = merged(a, b)
    assert copies(result) == {OTHER: ONE}
    assert [OTHER in it and ONE in it for it in result.conflicts] == [True]


@pytest.mark.parametrize(("order", "into"), [("ab", "c"), ("ba", "c"), ("b", "a")])
def test_a_link_for_another_worker_takes_the_owners_row_or_waits(a, b, merged, order, into):
    for url in ONE, OTHER, THIRD:
        a.mark(url, "skipped", ELSEWHERE, score=0.4, parent=SEED)
    b.store(ONE, OWL)
    b.mark(OTHER, "skipped", "disallowed by robots.txt")
    WORKER.set(a.db, "1/2")
    TEAM.set(a.db, "x")
    result = merged(*({"a": a, "b": b}[name] for name in order), into=into)
    assert [state(result, url) for url in (ONE, OTHER, THIRD)] == [
        ("done", None),
        ("skipped", "disallowed by robots.txt"),
        ("waiting", None),
    ]
    assert [hop.url for hop in explain(result.db, ONE, lambda: None).chain] == [SEED, ONE]
    assert result.query("select count(*) from links") == [(3,)]
    assert WORKER.get(result.db) is TEAM.get(result.db) is None


@pytest.mark.parametrize("order", [1, -1])
def test_pages_that_link_to_each_other_are_still_traced_to_a_seed(a, b, merged, order):
    a.mark(ONE, "waiting", parent=SEED)
    a.store(ONE, OWL)
    b.mark(OTHER, "waiting", parent=ONE)
    b.store(OTHER, corpus.page("birds", 2))
    b.mark(ONE, "skipped", ELSEWHERE)
    b.query("update frontier set parent_id = (select id from pages where url = ?) where url = ?", OTHER, ONE)
    result = merged(*[a, b][::order])
    assert [hop.url for hop in explain(result.db, OTHER, lambda: None).chain] == [SEED, ONE, OTHER]


def test_a_link_keeps_its_best_score(a, b, merged):
    a.mark(ONE, "waiting", score=0.2)
    b.mark(ONE, "waiting", score=0.7)
    assert merged(a, b).query("select score from frontier where url = ?", ONE) == [(0.7,)]


def test_hosts_are_united(a, b, merged):
    HOSTS.set(a.db, ["one.test"])
    HOSTS.set(b.db, ["other.test"])
    for url in OTHER, THIRD:
        a.mark(url, "skipped", OUTSIDE)
    result = merged(a, b)
    assert HOSTS.get(result.db) == ["one.test", "other.test"]
    assert (state(result, OTHER), state(result, THIRD)) == (("waiting", None), ("skipped", OUTSIDE))


def test_a_source_without_a_limit_on_hosts_does_not_lift_the_targets(a, b, merged):
    HOSTS.set(a.db, ["one.test"])
    HOSTS.set(b.db, [])
    result = merged(b, into="a")
    assert HOSTS.get(result.db) == ["one.test"]
    assert len(result.conflicts) == 1


def test_opposite_redirects_make_no_loop(a, b, files, tmp_path):
    for file, start, end in (a, ONE, OTHER), (b, OTHER, ONE):
        ids = file.mark(end, "waiting").id, file.mark(start, "done", "redirect").id
        file.query("update frontier set target_id = ? where id = ?", *ids)
    merge([a.path, b.path], tmp_path / "c.db")
    assert files("c").query("select url from frontier where target_id or state != 'done'") == [
        (OTHER,),
        (ONE,),
    ]
    assert files("c").query("select count(target_id) from frontier") == [(0,)]


def test_a_retired_page_stays_retired(a, files, merged):
    id = a.store(ONE, OWL)
    copy = files("b", like=a)
    note_failure(copy.db, id, "HTTP 404")
    retire(copy.db, id, DEAD)
    result = merged(a, copy)
    assert result.query("select url, excluded, reason from failures join pages on id = page_id") == [
        (ONE, DEAD, "HTTP 404")
    ]


def test_trained_examples_and_the_method_are_kept(a, b, merged):
    for file, numbers in (a, [1, 2]), (b, [2, 3]):
        pages = [read_html(corpus.page("trains", number), "").page for number in numbers]
        add_trained_examples(
            file.db, [Example(page, (file.id("Trains"), file.id("Trees"))) for page in pages]
        )
    METHOD.set(a.db, "prtfidf")
    METHOD.set(b.db, "linear")
    result = merged(a, b)
    assert count_examples(result.db) == 9 + 3
    assert METHOD.get(result.db) == "prtfidf"
    assert ["method" in it for it in result.conflicts] == [True]


def test_more_files_than_sqlite_can_attach(files, merged):
    sources = [files(f"worker {number}?#", {"birds": "Birds"}) for number in range(12)]
    for number, source in enumerate(sources):
        source.add("birds", [number])
    assert merged(*sources).query("select count(*) from pages") == [(3 + 12,)]
