from functools import cache

import pytest
from classifier.relevance.brief import Brief

from classifier.extract import read_html
from classifier.page import Example, Link
from classifier.relevance.compass import Compass
from classifier.relevance.links import NAME, LinkModel, combined, gather, name_of
from classifier.relevance.topic import ON_TOPIC, Topic
from classifier.tree import CategoryTree
from tests import corpus


@cache
def page(topic, number):
    return read_html(corpus.page(topic, number), f"http://a.test/{topic}/{number}").page


@pytest.fixture(params=["words alone", "with the table"])
def any_table(request):
    return request.getfixturevalue("table") if request.param == "with the table" else None


def fit(paths, count, crawled, table):
    tree = CategoryTree()
    examples = [Example(page(it, n), (tree.add(path),)) for it, path in paths.items() for n in range(count)]
    brief = Brief.of(examples, tree, table)
    pages = [page(topic, 100 + n) for topic, size in crawled.items() for n in range(size)]
    return Topic.fit(brief, pages), brief, pages


def accepted(topic, name):
    return sum(topic.relevance(page(name, n)) >= ON_TOPIC for n in range(95, 105)) / 10


@pytest.mark.parametrize("count", [1, 3, 10])
@pytest.mark.parametrize(
    "crawled",
    [{}, {"birds": 150}, {"birds": 2, "money": 100}, {"birds": 40, "money": 40, "trains": 40}, {"money": 30}],
    ids=["nothing", "all hits", "few hits", "mixed", "no hits"],
)
def test_topic_is_found_whatever_has_been_crawled(any_table, count, crawled):
    topic, *_ = fit({"birds": "Birds"}, count, crawled, any_table)
    assert (accepted(topic, "birds"), accepted(topic, "money")) == (1, 0)


@pytest.mark.parametrize("name", corpus.TOPICS)
@pytest.mark.parametrize("size", [5, 300])
def test_one_example_on_a_site_that_is_all_on_topic(any_table, name, size):
    topic, *_ = fit({name: name.title()}, 1, {name: size}, any_table)
    assert accepted(topic, name) >= 0.9


def test_a_crowded_category_does_not_lose_its_pages(any_table):
    topic, *_ = fit(
        {"birds": "Birds", "stars": "Stars"}, 4, {"birds": 60, "stars": 2, "money": 30}, any_table
    )
    assert [accepted(topic, name) for name in ("birds", "stars", "money")] == [1, 1, 0]


def test_two_children_admit_their_siblings_and_one_does_not(table):
    text = (
        "Lizards and snakes are reptiles. These animals bask in their habitat, and each species eats insects."
    )
    reptiles, crawled = read_html(f"<title>Reptiles</title><p>{text}").page, {"birds": 20, "money": 20}
    whole, *_ = fit({"birds": "Biology/Birds", "trees": "Biology/Trees"}, 6, crawled, table)
    part, *_ = fit({"birds": "Biology/Birds"}, 6, crawled, table)
    assert part.relevance(reptiles) < ON_TOPIC <= whole.relevance(reptiles)


def test_saved_topic_judges_the_same(any_table):
    topic, *_ = fit({"birds": "Birds"}, 3, {"birds": 10, "money": 10}, any_table)
    for unseen in (page("birds", 7), page("stars", 7)):
        assert Topic.from_bytes(topic.to_bytes()).relevance(unseen) == pytest.approx(topic.relevance(unseen))


def test_each_kind_of_evidence_raises_a_link(any_table):
    compass = Compass.of(*fit({"birds": "Birds"}, 3, {"birds": 10, "money": 10}, any_table))

    def score(url="http://a.test/1", anchor="more", context="", relevance=0.5, times=1, harvest=0.0):
        one = gather(
            [Link(url, anchor, context)], compass, relevance=relevance, nearness=0.2, trail=0, out_of=9
        )
        evidence = combined(one, one * (times - 1))
        evidence[:, NAME] = compass.names([name_of(url, anchor)])
        return LinkModel().scores(evidence, harvest, [url])[0]

    better = [
        score(anchor="Owl nests"),
        score(url="http://a.test/falcon-feather.html"),
        score(context="a flock of sparrow and finch"),
        score(relevance=1),
        score(relevance=1, times=5),
        score(harvest=0.3),
    ]
    assert min(better) > score() > score(url="http://a.test/1.jpg")
    assert better[4] > better[3]
