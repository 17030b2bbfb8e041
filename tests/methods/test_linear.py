import random

import numpy as np
import pytest

from classifier.evaluation import evaluate
from classifier.extract import read_html
from classifier.features.ridge import Ridge
from classifier.features.weights import parse_weights
from classifier.methods.linear import blocks, training
from classifier.methods.linear.views import View
from classifier.model import Model
from classifier.page import Example, Page
from classifier.tree import CategoryTree
from tests import corpus


def noisy(tree, count, seed):
    """Short texts in which a fifth of the words are on topic, so that some cannot be told."""
    chance, everything = random.Random(seed), " ".join(corpus.TOPICS.values()).split()
    made = []
    for topic in chance.choices(list(corpus.TOPICS), k=count):
        own = corpus.TOPICS[topic].split()
        text = " ".join(chance.choice(own if chance.random() < 0.2 else everything) for _ in range(12))
        made.append(Example(Page.from_text(text), (tree.add(topic),)))
    return made


def measured(count):
    tree = CategoryTree()
    return evaluate(lambda known: Model.fit(known, tree), [(noisy(tree, count, 0), noisy(tree, 1000, 1))])


def test_confidence_comes_true_about_as_often_as_it_says():
    result = measured(400)
    assert 0.35 < result.accuracy < 0.8
    assert result.calibration_error < 0.06


def test_solving_by_blocks_on_fewer_features_is_nearly_exact(monkeypatch):
    exact = measured(400)
    monkeypatch.setattr(blocks, "EXACT", 100)
    monkeypatch.setattr(blocks, "BLOCK", 120)
    monkeypatch.setattr(training, "MAX_COEFFICIENTS", 0)
    monkeypatch.setattr(training, "MIN_FEATURES", 4000)
    by_blocks = measured(400)
    assert by_blocks.accuracy > exact.accuracy - 0.04
    assert by_blocks.calibration_error < 0.1


def test_left_out_scores_equal_those_of_fitting_again():
    rows, targets = (np.random.default_rng(0).random(shape, np.float32) for shape in ((6, 4), (6, 2)))
    kernel, penalties = rows @ rows.T, np.linspace(0.2, 1, 6, dtype=np.float32)
    ridge = Ridge(kernel, penalties)
    again = kernel[0, 1:] @ np.linalg.solve(kernel[1:, 1:] + np.diag(penalties[1:]), targets[1:])
    assert ridge.held_out(ridge.duals(targets), targets)[0] == pytest.approx(again, abs=1e-4)


def test_it_finds_out_which_section_tells_the_categories_apart():
    tree, chance = CategoryTree(), random.Random(0)
    topics = chance.choices(["birds", "stars"], k=120)

    def share_of_anchors(anchor_topics):
        examples = []
        for n, (topic, anchors) in enumerate(zip(topics, anchor_topics, strict=True)):
            html = corpus.page("money", n, [("/", corpus.title(anchors, n))])
            examples.append(Example(read_html(html).page, (tree.add(topic),)))
        shares = Model.fit(examples, tree).method.learnt.shares
        return shares[View.ANCHORS] / shares.sum()

    assert share_of_anchors(topics) > 2 * share_of_anchors(chance.sample(topics, len(topics)))


def test_heavier_title_counts_for_more(examples, tree):
    torn = Page.from_text(corpus.text("stars", 99), title=corpus.title("trains", 1))
    models = [Model.fit(examples, tree, weights=parse_weights(f"title={weight}")) for weight in (1, 40)]
    light, heavy = (it.probabilities([torn])[0, it.categories.index(tree.find("Trains"))] for it in models)
    assert heavy > 2 * light


def test_page_between_two_children_stops_at_their_parent(examples, tree):
    model = Model.fit(examples, tree)
    shares = {tree.find("Birds"): 0.35, tree.find("Trees"): 0.35, tree.find("Stars"): 0.3}
    row = np.array([[shares.get(id, 0) for id in model.categories]], np.float32)
    assert model.decide(row) == [(tree.find("Nature"), pytest.approx(0.7))]


def test_descent_shows_the_siblings_at_each_level(examples, tree, page):
    levels = Model.fit(examples, tree).descent(page("trees"))
    assert [tree[level[0][0]].name for level in levels] == ["Nature", "Trees"]
    assert [len(level) for level in levels] == [3, 2]


@pytest.mark.parametrize("hosts", [True, False])
def test_boilerplate_does_not_decide(hosts):
    tree = CategoryTree()

    def on_site(site, topic, number):
        notice = f"<div>{corpus.text({'birds': 'money', 'stars': 'cooking'}[site], 0, sentences=20)}</div>"
        html = f"<title>{corpus.title(topic, number)} | The {site} pages</title>{notice}"
        html += f"<p>{corpus.text(topic, number, sentences=2)}</p>"
        return read_html(html, f"https://{site}.example/{site}/{number}" if hosts else "").page

    examples = [Example(on_site(it, it, n), (tree.add(it),)) for it in ("birds", "stars") for n in range(8)]
    decisions = Model.fit(examples, tree).classify(
        [on_site("birds", "stars", 50), on_site("stars", "birds", 50)]
    )
    assert [tree.path(decision.category) for decision in decisions] == ["stars", "birds"]


def test_lone_category_still_has_deciding_terms(page):
    tree = CategoryTree()
    model = Model.fit([Example(page("birds", n), (tree.add("Birds"),)) for n in range(3)], tree)
    assert model.deciding_terms(Page.from_text("A heron and a tractor"), 1)[0][0] == "heron"


def test_table_knows_what_a_bare_name_means(table, page):
    tree = CategoryTree()
    for name in ("Ornithology", "Astronomy", "Finance", "Cuisine"):
        tree.add(name)
    decisions = Model.fit([], tree, table=table).classify([page("stars"), page("money"), page("cooking")])
    assert [tree.path(decision.category) for decision in decisions] == ["Astronomy", "Finance", "Cuisine"]
