import pytest

from classifier.errors import InputError
from classifier.evaluation import Answer, Evaluation, split
from classifier.model import Decision
from classifier.page import Example, Page


def labelled(categories):
    return [Example(Page.from_text(f"text {number}"), (id,)) for number, id in enumerate(categories)]


def test_site_stays_in_one_fold():
    sites = [f"site{number // 4}" for number in range(24)]
    folds, by_site = split(labelled([1, 2] * 12), sites, 3)
    assert by_site
    assert len(set(zip(sites, folds, strict=True))) == 6
    assert [folds.count(fold) for fold in range(3)] == [8, 8, 8]


def test_sites_are_split_when_each_is_a_whole_category():
    categories = [1, 2, 3] * 3
    folds, by_site = split(labelled(categories), [f"site{id}" for id in categories], 3)
    assert not by_site
    assert len(set(zip(categories, folds, strict=True))) == 9


def test_copies_of_a_text_stay_together():
    examples = labelled([1, 2, 1, 2])
    folds, _ = split(examples * 2, [""] * 8, 3)
    assert folds[:4] == folds[4:]


@pytest.mark.parametrize("categories", [[1, 1, 1], [1, 2, 3]])
def test_examples_that_cannot_be_tested_are_refused(categories):
    with pytest.raises(InputError, match="There is nothing to"):
        split(labelled(categories), [""] * 3, 5)


def test_figures(tree):
    birds, trees, stars, nature = map(tree.find, ("Birds", "Trees", "Stars", "Nature"))
    answers = [
        Answer((birds,), Decision(trees, 0.4), Decision(nature, 0.8)),
        Answer((birds, trees), Decision(trees, 0.9), Decision(trees, 0.9)),
        Answer((stars,), Decision(trees, 0.7), Decision(trees, 0.7)),
    ]
    result = Evaluation(tree, answers, 0, 0)
    assert result.accuracy == pytest.approx(1 / 3)
    assert result.hierarchical() == pytest.approx(((1 + 2 + 0) / (1 + 2 + 2), (1 + 2 + 0) / (3 + 2 + 1)))
    assert result.calibration_error == pytest.approx((0.4 + 0.1 + 0.7) / 3)
    assert result.categories()[1] == (trees, 1, pytest.approx(1 / 3), 1, 0.5)
    assert result.confusions(5) == [((birds, trees), 1), ((stars, trees), 1)]
