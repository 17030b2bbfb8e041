"""What every method promises."""

from dataclasses import replace

import numpy as np
import pytest

from classifier.features.weights import parse_weights
from classifier.methods import METHODS
from classifier.model import Model
from classifier.page import Example, Page
from classifier.tree import CategoryTree
from tests import corpus

pytestmark = [pytest.mark.parametrize("method", METHODS), pytest.mark.filterwarnings("error::RuntimeWarning")]


@pytest.fixture
def model(examples, tree, method):
    return Model.fit(examples, tree, method=method)


def paths(model, pages, best=False):
    return [model.tree.path(decision.category) for decision in model.classify(pages, best)]


def test_new_pages_reach_leaves_at_any_depth(model, page):
    pages = [page(topic) for topic in ("stars", "birds", "trains", "trees")]
    wanted = ["Stars", "Nature/Animals/Birds", "Machines/Trains", "Nature/Trees"]
    assert paths(model, pages) == paths(model, pages, best=True) == wanted


@pytest.mark.parametrize("text", ["", "zzzz qqqq", "the of and"])
def test_page_with_nothing_known_gets_an_unsure_answer(model, text):
    page = Page.from_text(text)
    assert model.probabilities([page]).sum() == pytest.approx(1, abs=1e-4)
    assert model.classify([page], best=True)[0].confidence < 0.7


def test_result_does_not_depend_on_the_batch(model, page):
    pages = [page("birds"), Page.from_text(""), page("stars")]
    alone = np.concatenate([model.probabilities([it]) for it in pages])
    assert model.probabilities(pages) == pytest.approx(alone, abs=1e-4)
    assert model.classify([]) == []


def test_saved_model_gives_the_same_answers(model, tree, page):
    pages = [page("birds"), Page.from_text("an owl in an oak")]
    loaded = Model.from_bytes(model.to_bytes(), tree)
    assert loaded.probabilities(pages) == pytest.approx(model.probabilities(pages), abs=1e-5)
    assert loaded.method_name == model.method_name


def test_saved_model_follows_later_edits_of_the_tree(model, tree, page):
    moved = {tree.find("Trees"): tree.find("Machines")}
    edited = CategoryTree(
        replace(it, parent=moved.get(it.id, it.parent)) for it in tree if it.name != "Stars"
    )
    edited.add("New")
    loaded = Model.from_bytes(model.to_bytes(), edited)
    assert paths(loaded, [page("trees")]) == ["Machines/Trees"]
    assert loaded.classify([page("stars")])[0].category in edited


def test_deciding_terms_are_the_topics_words(model, tree, page):
    terms = model.deciding_terms(page("birds"), tree.find("Birds"), count=3)
    assert len(terms) == 3
    assert {word for word, _ in terms} <= set(corpus.TOPICS["birds"].split())


def test_single_category_with_a_single_example(method, page):
    tree = CategoryTree()
    model = Model.fit([Example(page("birds"), (tree.add("Life/Birds"),))], tree, method=method)
    assert model.classify([page("birds", 1)]) == [(tree.find("Birds"), pytest.approx(1))]


def test_names_and_descriptions_alone(method, page):
    tree = CategoryTree()
    for name in ("birds", "stars", "trains"):
        tree.insert(replace(tree[tree.add(name)], description=corpus.TOPICS[name]))
    assert paths(Model.fit([], tree, method=method), [page("stars"), page("trains")]) == ["stars", "trains"]


def test_best_names_only_categories_with_examples(examples, tree, method):
    tree.add("Porcelain")
    model = Model.fit(examples, tree, method=method)
    assert paths(model, [Page.from_text("Porcelain", title="Porcelain")], best=True) != ["Porcelain"]


def test_parent_with_examples_of_its_own(examples, tree, method, page):
    own = [Example(page("money", n), (tree.find("Machines"),)) for n in range(5)]
    model = Model.fit(examples + own, tree, method=method)
    assert paths(model, [page("money"), page("trains")]) == ["Machines", "Machines/Trains"]


def test_example_teaches_each_of_its_categories(examples, tree, method, page):
    both = tree.add("Food"), tree.add("Hobbies")
    model = Model.fit(
        [*examples, *(Example(page("cooking", n), both) for n in range(5))], tree, method=method
    )
    likeliest = np.argsort(-model.probabilities([page("cooking")])[0])[:2]
    assert {model.categories[column] for column in likeliest} == set(both)


def test_section_weights_decide_between_title_and_body(examples, tree, method):
    torn = Page.from_text(corpus.text("stars", 99), title=corpus.TOPICS["trains"])
    no_body = "body=0,first_paragraph=0,last_paragraph=0,first_sentences=0"
    for weights, wanted in {"title=0": "Stars", no_body: "Machines/Trains"}.items():
        model = Model.fit(examples, tree, method=method, weights=parse_weights(weights))
        assert paths(model, [torn], best=True) == [wanted]
