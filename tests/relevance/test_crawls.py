"""Every kind of start, and the editor's answers, as a user runs them."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.corpus import page, text, title

SIZE = 24


def articles(*topics):
    return {f"/{topic}/{n}" for topic in topics for n in range(SIZE)}


@pytest.fixture
def paper(site):
    """Sections whose pages tease their articles, and tag pages that hold whole ones."""
    topics = ["birds", "trees", "beasts", "money", "trains"]
    menu = "<nav>" + "".join(f'<a href="/{it}/">{it}</a>' for it in topics) + "</nav>"
    site.add("/", f"<title>The paper</title>{menu}<h1>The paper</h1>")
    for topic in topics:
        posts = [f'<h2><a href="/{topic}/{n}">{title(topic, n)} at last</a></h2>' for n in range(SIZE)]
        teasers = "".join(f"{post}<p>{text(topic, n, 1)}" for n, post in enumerate(posts))
        site.add(f"/{topic}/", f"<title>Section</title>{menu}<h1>Section</h1>{teasers}")
        site.add(f"/{topic}/t", menu + "".join(f"{posts[n]}<p>{text(topic, n)}" for n in range(3)))
        for n in range(SIZE):
            site.add(f"/{topic}/{n}", page(topic, n, [(f"/{topic}/t", "Tag")], body=menu))
    return site


@pytest.fixture
def crawl_all(crawl):
    return lambda seeds, *options, **more: crawl(seeds, "--min-score", 0, "--growth", 0, *options, **more)


def examples(site, **paths):
    return [(site.url(f"/{topic}/{n}"), path) for topic, path in paths.items() for n in (5, 6, 7)]


NATURE = {"birds": "Biology/Birds", "trees": "Biology/Trees"}


def test_archives_are_followed_and_not_listed(paper, crawl_all):
    crawled = crawl_all(examples(paper, birds="Birds"))
    assert set(crawled.listed) == articles("birds")
    assert crawled.pages["/birds/"] == crawled.pages["/birds/t"] == "index page"
    assert "webgrove review" in crawled.stderr


def test_a_section_page_stands_for_its_articles(paper, crawl_all):
    listed = crawl_all([(paper.url("/birds/"), "First"), (paper.url("/trains/"), "Second")]).listed
    assert listed == dict.fromkeys(articles("birds"), "First") | dict.fromkeys(articles("trains"), "Second")


def test_a_page_behind_a_seed_is_judged_like_any_other(paper, crawl_all):
    paper.add("/birds/0", page("money", "stray"))
    crawled = crawl_all([(paper.url("/birds/"), "First")])
    assert crawled.query("select 1 from seeds join frontier f on f.id = url_id where url like '%/birds/0'")
    assert set(crawled.listed) == articles("birds") - {"/birds/0"}


def test_a_section_page_that_was_fetched_earlier_can_become_a_seed(paper, crawl_all):
    crawl_all(examples(paper, birds="Birds"))
    crawled = crawl_all([(paper.url("/trains/"), "Second")])
    assert {path for path, category in crawled.listed.items() if category == "Second"} == articles("trains")
    assert crawled.query("select count(*) from seeds where role = 'presumed'") == [(20,)]


def test_front_pages_give_the_topic_of_the_pages_behind_them(sites, crawl_all):
    fronts = []
    for start in (0, 100):
        site = sites()
        chapters = "".join(f'<li><a href="/{n}">Chapter {n} of the documentation</a>' for n in range(12))
        site.add("/", f"<title>Documentation</title><h1>Documentation {start}</h1><ul>{chapters}</ul>")
        for n in range(12):
            site.add(f"/{n}", page("trains", start + n))
        fronts.append(site.url("/"))
    crawled = crawl_all(",".join(fronts))
    assert crawled.query("select count(*) from directory") == [(26,)]
    assert "documentation" not in set(crawled.listed.values()).pop().lower()


@pytest.mark.parametrize(
    ("topic", "name"),
    [
        ("Birds", "Birds"),
        (
            "Pages about owls, finches and other birds, their nests/eggs and their migration",
            "Pages about owls, finches and other birds, their nests∕eggs…",
        ),
    ],
)
def test_a_topic_makes_the_seeds_places_to_start(paper, crawl_all, topic, name):
    listed = crawl_all(f"{paper.url('/')},{paper.url('/money/3')}", "--topic", topic).listed
    assert listed == dict.fromkeys(articles("birds"), name)


def test_siblings_stay_with_the_parent_and_off_topic_seeds_keep_them_out(paper, crawl_all, table):
    seeds = examples(paper, **NATURE)
    listed = crawl_all(seeds).listed
    assert set(listed) == articles("birds", "trees", "beasts")
    assert {listed[path] for path in articles("beasts")} == {"Biology"}
    crawled = crawl_all(seeds + [(paper.url(f"/beasts/{n}"), "(Off topic)") for n in range(6)])
    assert set(crawled.listed) == articles("birds", "trees")
    assert crawled.query("select count(*) from categories") == [(3,)]


def test_corrections_teach_under_a_parent(paper, crawl_all, webgrove, table):
    crawled = crawl_all(examples(paper, **NATURE))
    for n in range(6):
        webgrove("file", paper.url(f"/beasts/{n}"), "--off-topic")
    assert json.loads(webgrove("reclassify", "--json").stdout) == {"moved": SIZE - 6, "listed": 2 * SIZE}
    assert set(crawled.listed) == articles("birds", "trees")


def test_review_takes_one_key_for_each_answer(paper, crawl_all, webgrove, table):
    crawled = crawl_all(examples(paper, **NATURE))
    asked = [json.loads(line) for line in webgrove("review", "--json", "--limit", 3).stdout.splitlines()]
    assert [next(iter(row)) for row in asked] == ["url"] * 3
    corrections = "select pages.url, examples.category_id from examples join pages on pages.id = page_id"
    corrections += " where origin = 'correction' order by examples.id"
    assert not crawled.query(corrections)
    done = webgrove("review", input="n?sycTrees\nq")
    (refused, nowhere), (_, suggested), (_, chosen) = crawled.query(corrections)
    assert (refused, nowhere) == (asked[0]["url"], None) and suggested
    assert crawled.query("select path from categories where id = ?", chosen) == [("Biology/Trees",)]
    assert "Learnt from 3 answers" in done.stdout and "Roughly" in done.stdout


def test_min_relevance_is_remembered(paper, crawl_all, webgrove):
    crawled = crawl_all(examples(paper, birds="Birds"), "--min-relevance", 1)
    assert len(crawled.listed) == 3
    assert "where 1.00 is needed" in webgrove("explain", paper.url("/birds/1")).stdout
    webgrove("reclassify")
    assert len(crawled.listed) == 3
    webgrove("reclassify", "--min-relevance", 0.5)
    assert set(crawled.listed) == articles("birds")


def test_archives_that_an_earlier_release_listed_are_dropped(paper, crawl_all, webgrove):
    crawled = crawl_all(examples(paper, birds="Birds"))
    with closing(sqlite3.connect(crawled.db)) as db, db:
        db.execute("update pages set excluded = null, category_id = 1 where url like '%/birds/t'")
        db.execute(
            """update pages set excluded = 'duplicate', duplicate_of = (
                select id from pages where url like '%/birds/t'
            ) where url like '%/birds/0'"""
        )
    webgrove("reclassify")
    assert set(crawled.listed) == articles("birds")


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ([("http://127.0.0.1/a", "Birds"), ("http://127.0.0.1/a", "(off topic)")], [], "line 3"),
        ([("http://127.0.0.1/a", "Birds"), ("", "(off topic)")], [], "has no URL"),
        ([("http://127.0.0.1/a", "(off topic)")], [], "what is wanted"),
        ([("http://127.0.0.1/a", "")], ["--topic", " ?"], "topic needs"),
        ([("http://127.0.0.1/a", "")], ["--min-relevance", "50"], "min-relevance"),
    ],
)
def test_bad_input_is_refused(crawl, rows, options, cause):
    assert cause in crawl(rows, *options, status=2).stderr
