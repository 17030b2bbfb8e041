"""The papers' equations, on examples small enough to work out by hand."""

from math import log

import numpy as np
import pytest
from scipy.sparse import csr_array

from classifier.features.terms import Bag
from classifier.features.vocabulary import look_up, section_bag
from classifier.methods.ensemble import SectionEnsemble
from classifier.methods.fusion import Bayes, Part, Similarity, expected_cross_entropy
from classifier.methods.phrases import grams, well_grained
from classifier.methods.prtfidf import Hierarchy, _thresholds
from classifier.methods.voter import Voter, trust
from classifier.model import Model
from classifier.page import DEFAULT_WEIGHTS, Example, Page, Section
from classifier.tree import ROOT, CategoryTree
from tests import corpus

OWL, OAK, LEAF = TERMS = np.array([1, 2, 3], np.uint32)


def bag(counts):
    return Bag(np.array(list(counts), np.uint32), np.array(list(counts.values()), np.float32))


@pytest.fixture
def grove():
    """Birds has one page and Trees three. The vocabulary has three terms, of which they share one."""
    tree = CategoryTree()
    birds, trees = tree.add("Birds"), tree.add("Trees")
    bags = {birds: [bag({OWL: 3, LEAF: 1})], trees: [bag({OAK: 1}), bag({OAK: 1}), bag({LEAF: 3})]}
    return Hierarchy.build(bags, tree), birds, trees


def test_phrases_are_stemmed_and_stop_at_punctuation():
    words, pairs, triples = grams("Winning positions. Outside games played")
    assert (len(words), len(pairs), len(triples)) == (5, 3, 1)
    assert grams("win position")[1][0] in pairs
    assert grams("positions outside")[1][0] not in pairs


def test_an_occurrence_counts_its_sections_weight():
    found = well_grained(Page.from_text("Owls hunt", title="Owl"), DEFAULT_WEIGHTS)
    assert look_up(found, grams("owl hunt")[0]).tolist() == [4 + 1, 1]


def test_propagation_by_equations_3_8_to_3_11(grove):
    hierarchy, birds, trees = grove
    nodes = hierarchy.nodes
    assert look_up(nodes[birds].own, TERMS) == pytest.approx([4 / 7, 0, 2 / 7])
    assert look_up(nodes[trees].own, TERMS) == pytest.approx([0, 3 / 8, 4 / 8])
    assert nodes[birds].share == pytest.approx(log(2) / (log(2) + log(4))) == 1 / 3
    assert look_up(nodes[ROOT].propagated, TERMS) == pytest.approx([4 / 21, 1 / 4, 2 / 21 + 1 / 3])


def test_uniqueness_by_equation_3_12(grove):
    found = grove[0].uniqueness(ROOT, bag({OWL: 1, OAK: 1, LEAF: 1}))
    assert found == pytest.approx(np.array([[1, 0, 2 / 9], [0, 1, 7 / 9]]))


def test_path_follows_unique_terms_alone_though_equation_3_7_disagrees(grove):
    hierarchy, birds, trees = grove
    page = bag({OWL: 1, LEAF: 9})
    assert hierarchy.scores([birds, trees], page) == pytest.approx([0.1 + 0.9 * 2 / 9, 0.9 * 7 / 9])
    assert [step.category for step in hierarchy.path(page)] == [birds]


def test_update_by_equation_3_17_touches_only_its_path(grove):
    hierarchy, birds, trees = grove
    before = hierarchy.nodes[trees].propagated
    hierarchy.absorb(bag({OAK: 5}), [birds])
    assert look_up(hierarchy.nodes[birds].own, TERMS) == pytest.approx([2 / 3 * 4 / 7, 1 / 3, 2 / 3 * 2 / 7])
    assert hierarchy.nodes[birds].share == pytest.approx(log(3) / (log(3) + log(4)))
    assert hierarchy.nodes[trees].propagated is before


def test_thresholds_by_equations_3_13_and_3_14():
    tree = CategoryTree()
    bags = {
        tree.add("Birds"): [bag({OWL: 1}), bag({OWL: 1})],  # its sample scores 1
        tree.add("Trees"): [bag({OAK: 1}), bag({OAK: 1, LEAF: 1})],  # half of this one is unknown
    }
    assert _thresholds(bags, tree) == pytest.approx((0.75 - 0.25, 2 * 0.25))


def test_page_that_fits_badly_asks_for_depth_until_it_is_absorbed(examples, tree, page):
    method = Model.fit(examples, tree, method="prtfidf").method
    placed = method.place(*method.features([page("cooking")]))
    assert placed.expansion == "depth"
    new = tree.add(f"{tree.path(placed.category)}/Cooking")
    method.absorb(*method.features([page("cooking")]), new, tree)
    assert method.place(*method.features([page("cooking", 5)])).category == new


def test_page_like_a_parent_but_none_of_its_children_asks_for_breadth(examples, tree, page):
    own = [Example(page("money", n), (tree.find("Machines"),)) for n in range(5)]
    method = Model.fit(examples + own, tree, method="prtfidf").method
    assert method.place(*method.features([page("money", 0)]))[::3] == (tree.find("Machines"), "breadth")


def test_expected_cross_entropy():
    counts = csr_array(np.array([[1, 1], [2, 0], [0, 1], [0, 0]], np.float32))
    truth = np.array([[1, 0], [1, 0], [0, 1], [0, 1]], bool)
    assert expected_cross_entropy(counts, truth) == pytest.approx([0.5 * log(2), 0])


def test_bayes_takes_the_root_by_distinct_words():
    counts, truth = csr_array(np.array([[3, 1], [0, 2]], np.float32)), np.eye(2, dtype=bool)
    part = Part(TERMS[:2], np.ones(2), Bayes().profiles(counts, np.ones(2), truth))
    roots = np.exp(Bayes().log_scores(csr_array(np.array([[2, 1]], np.float32)), part))
    assert roots[0] == pytest.approx([((4 / 6) ** 2 * 2 / 6) ** 0.5, ((1 / 4) ** 2 * 3 / 4) ** 0.5])


def test_similarity_is_the_cosine_to_the_centroid():
    counts, truth = csr_array(np.array([[1, 1], [0, 1]], np.float32)), np.eye(2, dtype=bool)
    part = Part(TERMS[:2], np.ones(2), Similarity().profiles(counts, np.ones(2), truth))
    cosines = np.exp(Similarity().log_scores(csr_array(np.array([[0, 7]], np.float32)), part))
    assert cosines[0] == pytest.approx([0.5**0.5, 1], abs=0.011)


@pytest.mark.parametrize("method", ["bayes-fusion", "similarity-fusion"])
def test_short_title_outweighs_a_long_text_that_leans_the_other_way(examples, tree, method):
    text = f"{corpus.text('stars', 9, sentences=42)} {corpus.text('trains', 9, sentences=38)}"
    model = Model.fit(examples, tree, method=method)
    untitled, titled = model.classify(
        [Page.from_text(text, title=it) for it in ("", corpus.title("trains", 0))], True
    )
    assert (untitled.category, titled.category) == (tree.find("Stars"), tree.find("Trains"))


def test_trust_is_each_categorys_smoothed_recall():
    scores, truth = np.array([[1, 0], [0, 1], [0, 1]]), np.array([[1, 0], [1, 0], [0, 1]], bool)
    assert trust(scores, truth) == pytest.approx([2 / 4, 2 / 3])


def test_ensemble_sums_trusted_votes_and_a_missing_section_casts_none():
    ids = section_bag(Page.from_text("owl"), [Section.BODY], DEFAULT_WEIGHTS).ids

    def voter(probabilities, trusted):
        return Voter("", ids, np.ones(1), np.zeros((1, 2)), np.log(probabilities), np.array(trusted))

    voters = {"text": voter([0.6, 0.4], [0.5, 1]), "title": voter([0.9, 0.1], [1, 0.5])}
    pages = [Page.from_text("owl", title="owl"), Page.from_text("owl")]
    ensemble = SectionEnsemble([1, 2], voters, DEFAULT_WEIGHTS)
    found = ensemble.probabilities(ensemble.features(pages))
    assert found == pytest.approx(np.array([[1.2 / 1.65, 0.45 / 1.65], [0.3 / 0.7, 0.4 / 0.7]]))
