"""Cross-validation: how well would a method file pages that it has not seen?"""

import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from classifier.errors import InputError
from classifier.model import Decision, Model
from classifier.page import Example, Page, Section
from classifier.tree import CategoryTree

STRANDED = 0.1  # the share of examples whose category a split by site may leave with nothing to learn from
BINS = 5


class Split(NamedTuple):
    folds: list[int]  # for each example
    by_site: bool


class Answer(NamedTuple):
    truth: tuple[int, ...]
    best: Decision
    filed: Decision  # which may have stopped at a parent


class CategoryScore(NamedTuple):
    category: int
    examples: int
    precision: float
    recall: float
    f1: float


def split(examples: Sequence[Example], sites: Sequence[str], count: int) -> Split:
    """Keep each site in one fold if there are enough sites, and in any case each text."""
    texts = [example.page.sections[Section.BODY] or example.page.title for example in examples]
    if len({id for example in examples for id in example.categories}) < 2:
        raise InputError("There is nothing to compare: examples of at least two categories are needed.")
    if len(set(filter(None, sites))) >= count:
        folds = _deal(examples, [site or text for site, text in zip(sites, texts, strict=True)], count)
        if _stranded(examples, folds) <= STRANDED + _stranded(examples, range(len(examples))):
            return Split(folds, by_site=True)
    folds = _deal(examples, texts, count)
    if _stranded(examples, folds) == 1:
        raise InputError("There is nothing to test on: some category needs at least two different examples.")
    return Split(folds, by_site=False)


def _deal(examples: Sequence[Example], groups: Sequence[Hashable], count: int) -> list[int]:
    """Give each group, largest first, to the fold that has least of its categories."""
    members: dict[Hashable, Counter[int]] = {}
    for example, group in zip(examples, groups, strict=True):
        members.setdefault(group, Counter()).update(example.categories)
    held: list[Counter[int]] = [Counter() for _ in range(count)]
    folds, sizes = {}, [0] * count
    for group, own in sorted(members.items(), key=lambda member: -member[1].total()):
        overlaps = [sum(fold[id] * number for id, number in own.items()) for fold in held]
        folds[group] = fold = min(range(count), key=lambda fold: (overlaps[fold], sizes[fold]))
        held[fold].update(own)
        sizes[fold] += own.total()
    return [folds[group] for group in groups]


def _stranded(examples: Sequence[Example], folds: Iterable[int]) -> float:
    """The share of examples whose categories have no example in another fold."""
    pairs = {(id, fold) for example, fold in zip(examples, folds, strict=True) for id in example.categories}
    spread = Counter(id for id, _ in pairs)
    return fmean(all(spread[id] == 1 for id in example.categories) for example in examples)


@dataclass(frozen=True)
class Evaluation:
    """An answer is right if it is one of the page's categories."""

    tree: CategoryTree
    answers: list[Answer]
    training_seconds: float  # of CPU, for one model
    classifying_seconds: float  # for one page

    @property
    def accuracy(self) -> float:
        return fmean(best.category in truth for truth, best, _ in self.answers)

    @property
    def macro_f1(self) -> float:
        return fmean(score.f1 for score in self.categories() if score.examples)

    @property
    def calibration_error(self) -> float:
        """The mean gap between confidence and accuracy, in equal bins from the least sure to the most."""
        ranked = sorted(self.answers, key=lambda answer: answer.best.confidence)
        gaps = np.array([best.confidence - (best.category in truth) for truth, best, _ in ranked])
        return fmean(abs(part.mean()) for part in np.array_split(gaps, min(BINS, len(gaps))))

    def hierarchical(self) -> tuple[float, float]:
        """Precision and recall over the steps of the paths. Stopping at a parent costs recall alone."""
        shared = given = wanted = 0
        for truth, _, filed in self.answers:
            path = set(self.tree.lineage(filed.category))
            nearest = max(
                map(self.tree.lineage, truth), key=lambda it: (len(path.intersection(it)), -len(it))
            )
            shared, given, wanted = (
                shared + len(path.intersection(nearest)),
                given + len(path),
                wanted + len(nearest),
            )
        return shared / given, shared / wanted

    def outcomes(self) -> Counter[tuple[int, int]]:
        """How often a page of one category got another, or the same."""
        return Counter(
            (best.category if best.category in truth else truth[0], best.category)
            for truth, best, _ in self.answers
        )

    def confusions(self, count: int) -> list[tuple[tuple[int, int], int]]:
        return [(pair, pages) for pair, pages in self.outcomes().most_common() if pair[0] != pair[1]][:count]

    def categories(self) -> list[CategoryScore]:
        """A page of several categories counts for the one that it got, or else for its first."""
        outcomes = self.outcomes()
        wanted = Counter(truth for truth, _ in outcomes.elements())
        given = Counter(answer for _, answer in outcomes.elements())
        rights = {it.id: outcomes[it.id, it.id] for it in self.tree if wanted[it.id] or given[it.id]}
        return [
            CategoryScore(
                id,
                wanted[id],
                right / (given[id] or 1),
                right / (wanted[id] or 1),
                2 * right / (given[id] + wanted[id]),
            )
            for id, right in rights.items()
        ]


def evaluate(
    fit: Callable[[list[Example]], Model], trials: Iterable[tuple[list[Example], list[Example]]]
) -> Evaluation:
    """Fit on the first of each pair and test on the second. Times include finding each page's terms."""
    answers: list[Answer] = []
    training, classifying = [], 0.0
    for known, unseen in trials:
        start = time.process_time()
        model = fit([Example(_fresh(example.page), example.categories) for example in known])
        training.append(time.process_time() - start)
        for first in range(0, len(unseen), 100):
            batch = unseen[first : first + 100]
            pages, start = [_fresh(example.page) for example in batch], time.process_time()
            best = model.classify(pages, best=True)
            classifying += time.process_time() - start
            answers += map(Answer, (example.categories for example in batch), best, model.classify(pages))
    return Evaluation(model.tree, answers, fmean(training), classifying / len(answers))


def trials(examples: Sequence[Example], folds: Sequence[int]) -> list[tuple[list[Example], list[Example]]]:
    """For each fold, the examples outside it and those in it."""
    dealt = list(zip(examples, folds, strict=True))
    return [
        ([it for it, fold in dealt if fold != held], [it for it, fold in dealt if fold == held])
        for held in sorted(set(folds))
    ]


def _fresh(page: Page) -> Page:
    return Page(page.url, page.sections)
