from functools import cache

import numpy as np
import pytest
from scipy.special import logit

from classifier.extract import read_html
from classifier.features.ridge import Ridge
from classifier.features.terms import TERMS
from classifier.model import Model
from classifier.page import Example, Page
from classifier.relevance import ON_TOPIC, threshold
from classifier.relevance.labels import Labels
from classifier.relevance.questions import choose_questions, expected_quality
from classifier.relevance.references import References
from classifier.relevance.space import SLOTS
from classifier.relevance.topic import Topic
from classifier.tree import CategoryTree
from tests import corpus


@cache
def page(topic, number):
    return read_html(corpus.page(topic, number), f"http://a.test/{topic}/{number}").page


@pytest.fixture(params=["words alone", "with the table"])
def any_table(request):
    return request.getfixturevalue("table") if request.param == "with the table" else None


def pages(sizes):
    return [page(topic, 100 + n) for topic, size in sizes.items() for n in range(size)]


def labels(paths, count, answers=()):
    tree = CategoryTree()
    ids = {topic: tree.add(path) for topic, path in paths.items()}
    examples = [Example(page(topic, n), (id,)) for topic, id in ids.items() for n in range(count)]
    return Labels(tree, examples, [Example(it, (tree.add(path),) if path else ()) for it, path in answers])


def fit(paths, count, crawled, table, answers=()):
    return Topic.fit(labels(paths, count, answers), pages(crawled), table)


def accepted(topic, name):
    """The share of ten pages, half of which a crawl with that topic in it has seen."""
    return sum(topic.relevances([page(name, n)]).max() >= ON_TOPIC for n in range(95, 105)) / 10


@pytest.mark.parametrize("count", [1, 3, 10])
@pytest.mark.parametrize(
    "crawled",
    [
        {"birds": 150},
        {"birds": 240, "money": 60},
        {"birds": 4, "money": 200},
        {"birds": 40, "money": 40, "trains": 40},
        {"money": 30},
    ],
    ids=["all hits", "80%", "2%", "a third", "no hits"],
)
def test_topic_is_found_whatever_its_share_of_the_crawl(any_table, count, crawled):
    topic = fit({"birds": "Birds"}, count, crawled, any_table)
    assert (accepted(topic, "birds"), accepted(topic, "money")) == (1, 0)


@pytest.mark.parametrize("count", [1, 3, 10])
def test_examples_are_enough_before_any_crawl(table, count):
    topic = fit({"birds": "Birds"}, count, {}, table)
    assert (accepted(topic, "birds"), accepted(topic, "money")) == (1, 0)


@pytest.mark.parametrize("name", corpus.TOPICS)
@pytest.mark.parametrize("size", [5, 300])
def test_one_example_on_a_site_that_is_all_on_topic(any_table, name, size):
    assert accepted(fit({name: name.title()}, 1, {name: size}, any_table), name) >= 0.9


def test_a_name_alone_finds_its_pages_and_lists_nothing_where_there_are_none(any_table):
    topic = fit({"birds": "Birds"}, 0, {"birds": 30, "money": 60}, any_table)
    assert (accepted(topic, "birds"), accepted(topic, "money")) == (1, 0)
    topic = fit({"birds": "Birds"}, 0, {"trains": 30, "money": 60}, any_table)
    assert (accepted(topic, "trains"), accepted(topic, "money")) == (0, 0)


def test_a_crowded_category_does_not_lose_its_pages(any_table):
    topic = fit({"birds": "Birds", "stars": "Stars"}, 4, {"birds": 60, "stars": 2, "money": 30}, any_table)
    assert [accepted(topic, name) for name in ("birds", "stars", "money")] == [1, 1, 0]


def test_nesting_or_adding_a_category_leaves_the_others_alone(any_table):
    crawled = dict.fromkeys(corpus.TOPICS, 30)
    trees = [
        {"birds": "Birds", "trains": "Trains"},
        {"birds": "Birds", "trains": "Trains", "stars": "Stars"},
        {"birds": "Hobbies/Birds", "trains": "Hobbies/Trains"},
    ]
    for paths in trees:
        topic = fit(paths, 3, crawled, any_table)
        assert {name for name in corpus.TOPICS if accepted(topic, name)} == set(paths)
        assert all(accepted(topic, name) == 1 for name in paths)


def nature(table, paths, answers=()):
    return fit(paths, 5, dict.fromkeys(["birds", "trees", "beasts", "money", "trains"], 30), table, answers)


def test_two_children_admit_their_siblings_and_one_does_not(table):
    whole = nature(table, {"birds": "Biology/Birds", "trees": "Biology/Trees"})
    assert [accepted(whole, name) for name in ("beasts", "money", "trains")] == [1, 0, 0]
    assert accepted(nature(table, {"birds": "Biology/Birds"}), "beasts") == 0


def test_answers_overrule_a_parent(table):
    answers = [(page("beasts", 110 + n), None) for n in range(3)]
    topic = nature(table, {"birds": "Biology/Birds", "trees": "Biology/Trees"}, answers)
    assert [accepted(topic, name) for name in ("birds", "trees", "beasts")] == [1, 1, 0]


def test_answers_widen_a_category(any_table):
    answers = [(page("trees", 110 + n), "Birds") for n in range(5)]
    topic = fit({"birds": "Birds"}, 5, dict.fromkeys(["birds", "trees", "money"], 40), any_table, answers)
    assert [accepted(topic, name) for name in ("birds", "trees", "money")] == [1, 1, 0]


def test_language_is_not_taken_for_topic(any_table):
    """The examples are German, most of the crawl is English, and a few German pages are on other topics."""
    tree = CategoryTree()
    examples = [Example(page("vögel", n), (tree.add("Vögel"),)) for n in range(9)]
    topic = Topic.fit(
        Labels(tree, examples), pages({"vögel": 4, "geld": 12, "money": 150, "trains": 150}), any_table
    )
    assert [accepted(topic, name) for name in ("vögel", "geld", "money")] == [1, 0, 0]


def test_the_common_words_of_a_rare_language_count_for_little(any_table):
    space = fit({"vögel": "Vögel"}, 9, {"geld": 12, "money": 150, "trains": 150}, any_table).space
    german, english = space.idf[TERMS.codes(["meistens", "usually"]) % SLOTS]
    assert german == pytest.approx(english, abs=0.3)


def test_examples_in_two_languages_admit_their_topic_in_both(any_table):
    crawled = dict.fromkeys(["birds", "vögel", "money", "geld"], 30)
    topic = fit({"birds": "Birds", "vögel": "Birds"}, 2, crawled, any_table)
    assert [accepted(topic, name) for name in crawled] == [1, 1, 0, 0]


def test_a_page_without_text_is_off_topic(any_table):
    assert fit({"birds": "Birds"}, 3, {"birds": 30}, any_table).relevances([Page.from_text("")]).max() < 0.05


def test_saved_topic_judges_the_same(any_table):
    topic = nature(any_table, {"birds": "Biology/Birds", "trees": "Biology/Trees"})
    some = [page("birds", 0), page("birds", 7), page("beasts", 7), page("money", 100)]
    assert Topic.from_bytes(topic.to_bytes()).relevances(some) == pytest.approx(topic.relevances(some))


def test_held_out_scores_are_those_of_a_fit_without_the_row():
    points = np.random.default_rng(0).normal(size=(12, 5)).astype(np.float32)
    kernel, usual, wanted = points @ points.T, np.full(12, 0.1, np.float32), np.float32([1, 1] + [0] * 10)
    found = Ridge(kernel, 1 / usual.astype(float)).reweighted(wanted, np.array([0, 1]), np.float32([3, 0.1]))
    weights = np.array([3] + [0.1] * 11)
    for row in range(12):
        rest = np.arange(12) != row
        dual = np.linalg.solve(kernel[np.ix_(rest, rest)] + np.diag(1 / weights[rest]), wanted[rest])
        assert found.held_out[row] == pytest.approx(kernel[row, rest] @ dual, abs=1e-4)


def test_each_kind_of_evidence_moves_the_threshold():
    chance = np.random.default_rng(0)
    examples, slope = np.float32([0.8, 0.9, 1, 1.1, 1.2]), np.linspace(0, 1.2, 400)
    usual = threshold.suggest(examples, slope, 0.75)
    assert threshold.suggest(examples - 0.25, slope, 0.75) < usual - 0.1
    crowds = np.concatenate([chance.normal(0.2, 0.1, 300), chance.normal(0.9, 0.15, 100)])
    assert 0.4 < threshold.suggest(examples, crowds, 0.75) < usual - 0.1
    answers = np.float32([0.6, 0.7, 0.8])
    assert (
        threshold.settle(0.7, answers, answers[:0]) < 0.6 < 0.8 < threshold.settle(0.7, answers[:0], answers)
    )


def test_questions_are_doubtful_and_unlike_each_other():
    said = labels({"birds": "Birds"}, 5)
    texts = [
        f"{corpus.text('birds', n, 4)} {corpus.text(it, n, 4)}" for n, it in enumerate(["money", "trains"])
    ]
    blends = [Page.from_text(f"{text} Part {n}.") for text in texts for n in range(3)]
    crawled = [*blends, *pages({"birds": 40, "money": 40, "trains": 40})]
    first, second = choose_questions(Topic.fit(said, crawled), said.tree, crawled, 2)
    assert {first // 3, second // 3} == {0, 1}


def test_expected_quality():
    assert expected_quality(np.float32([1, 0.6, 0.3, 0.1]), 0.5) == pytest.approx((0.8, 0.8))


def test_what_every_page_has_is_no_sign_of_the_topic():
    def dressed(topic, number):
        return Page.from_text(
            f"{corpus.text('stars', 0, 40)}\n\n{corpus.text(topic, number)}", f"//{topic}{number}"
        )

    tree = CategoryTree()
    said = Labels(tree, [Example(dressed("birds", n), (tree.add("Birds"),)) for n in range(3)])
    topic = Topic.fit(said, [dressed(it, n) for it in ("money", "trains") for n in range(100)])
    birds, cooking = topic.relevances([dressed("birds", 9), dressed("cooking", 9)]).max(axis=1)
    assert birds > 0.5 > cooking


def test_a_rare_language_weighs_more_in_the_background():
    references = References(labels({"birds": "Birds"}, 1), pages({"geld": 10, "money": 100}), None)
    weights = references.weights(np.zeros((len(references.pages),) * 2, np.float32))[references.crawled_rows]
    assert weights[:10].sum() > weights[10:].sum()


def test_a_child_is_stricter_than_a_lone_category_where_the_crawl_shows_no_gap():
    lone, nested = (
        fit({"birds": f"{above}Birds", "trees": f"{above}Trees"}, 1, {}, None).relevances(pages({"birds": 9}))
        for above in ("", "Nature/")
    )
    assert logit(nested[:, 1]).mean() < logit(lone[:, 0]).mean() - 3


def test_a_page_goes_only_where_it_is_admitted():
    said = labels({"birds": "Nature/Birds", "trees": "Nature/Trees"}, 3)
    model = Model.fit(said.examples, said.tree)
    parent, birds, trees = map(said.tree.find, ["Nature", "Birds", "Trees"])
    decisions = model.place(model.features(pages({"birds": 3})), [{parent}, {parent, birds}, {trees}])
    assert [decision.category for decision in decisions] == [parent, birds, trees]
