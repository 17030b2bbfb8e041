"""Learning from labelled sites: the paper's best features in cumulative bins, under an RBF SVM."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, StratifiedKFold
from sklearn.svm import SVC

from classifier.errors import InputError
from classifier.features.codes import Floats
from classifier.reports.sites.site import Site

SUFFIXES = (".com", ".org", ".jp", ".net", ".co.jp")  # f1
BINS = (89, 111, 35, 111, 47, 80)  # the most for each of f3, f4 and f7 to f10, as in the paper
GRID = {"C": 4.0 ** np.arange(-1, 5), "gamma": 4.0 ** np.arange(-5, 0)}
FOLDS = 5
MIN_LABELS = 3  # of each kind: the fewest that a search by cross-validation can use
CONFIDENCES = (0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.0)


class Labelled(NamedTuple):
    subject: str
    site: Site
    is_useful: bool


class Point(NamedTuple):
    """How the sites fare that are called useful with at least some confidence."""

    subject: str | None  # None for all together
    confidence: float
    sites: int
    precision: float | None
    recall: float | None


def counts(site: Site) -> tuple[float, ...]:
    """The paper's f3, f4, f7, f8, f9 and f10."""
    total, distinct, pages, topics = (
        site.suggestions.total(),
        len(site.suggestions),
        site.pages,
        len(site.topics),
    )
    return total, distinct, total - distinct, (total - distinct) / pages, pages - topics, pages / topics


class Bins:
    """Ranges that all start at zero and end at different quantiles, so near values share most of them."""

    def __init__(self, sites: Sequence[Site]) -> None:
        columns = zip(np.transpose([counts(site) for site in sites]), BINS, strict=True)
        self._ends = [
            np.unique(np.quantile(values, np.linspace(0, 1, bins), method="lower"))
            for values, bins in columns
        ]

    def features(self, sites: Sequence[Site]) -> Floats:
        address = [[*map(site.name.endswith, SUFFIXES), site.is_secure] for site in sites]
        columns = zip(np.transpose([counts(site) for site in sites]), self._ends, strict=True)
        return np.hstack([address, *(values[:, None] <= ends for values, ends in columns)], dtype=np.float32)


class Usefulness:
    def __init__(self, examples: Sequence[Labelled]) -> None:
        sites, labels = [example.site for example in examples], [example.is_useful for example in examples]
        folds = _folds(labels)
        self._bins = Bins(sites)
        features = self._bins.features(sites)
        search = GridSearchCV(SVC(class_weight="balanced"), GRID, scoring="balanced_accuracy", cv=folds)
        best = search.fit(features, labels).best_estimator_
        self._model = CalibratedClassifierCV(best, cv=folds, ensemble=False).fit(features, labels)

    def confidences(self, sites: Sequence[Site]) -> list[float]:
        return self._model.predict_proba(self._bins.features(sites))[:, 1].tolist() if sites else []


def validate(examples: Sequence[Labelled]) -> list[Point]:
    """Leave out one subject at a time; or, if there is only one, a fifth of its sites."""
    subjects = np.array([example.subject for example in examples])
    labels = np.array([example.is_useful for example in examples])
    names = list(dict.fromkeys(subjects.tolist()))
    splits = (
        LeaveOneGroupOut().split(labels, groups=subjects)
        if names[1:]
        else _folds(labels.tolist()).split(labels, labels)
    )
    confidences = np.zeros(len(examples))
    for kept, held in splits:
        model = Usefulness([examples[place] for place in kept])
        confidences[held] = model.confidences([examples[place].site for place in held])
    points = list(curve(None, labels.tolist(), confidences.tolist()))
    for name in names if names[1:] else ():
        points += curve(name, labels[subjects == name].tolist(), confidences[subjects == name].tolist())
    return points


def curve(subject: str | None, labels: Sequence[bool], confidences: Sequence[float]) -> Iterator[Point]:
    for least in CONFIDENCES:
        chosen = [label for label, confidence in zip(labels, confidences, strict=True) if confidence >= least]
        precision = sum(chosen) / len(chosen) if chosen else None
        yield Point(
            subject, least, len(chosen), precision, sum(chosen) / sum(labels) if any(labels) else None
        )


def _folds(labels: Sequence[bool]) -> StratifiedKFold:
    useful, others = sum(labels), len(labels) - sum(labels)
    if min(useful, others) < MIN_LABELS:
        raise InputError(
            f"Learning takes {MIN_LABELS} useful candidates and as many others, not {useful} and {others}. "
            "Label more sites."
        )
    return StratifiedKFold(min(FOLDS, useful, others), shuffle=True, random_state=0)
