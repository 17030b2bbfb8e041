"""How well each method knows the announced bots by their behaviour alone."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics import auc, precision_recall_fscore_support, roc_curve

from classifier.reports.bots.detector import detectors
from classifier.reports.bots.visits import Visits

METHODS = ("boosting", "fuzzy", "tree")


class Result(NamedTuple):
    method: str
    precision: float
    recall: float
    f1: float
    auc: float
    roc: list[tuple[float, float]]  # the shares of people and of bots that are flagged, as the cut-off falls

    def recall_at(self, false_alarms: float) -> float:
        return max(bots for people, bots in self.roc if people <= false_alarms)


def evaluate(visits: Visits, training: Visits | None, cutoff: float) -> list[Result]:
    """Score every labelled visit with a detector that did not learn from it. Each client counts once."""
    scores = np.zeros((len(METHODS), len(visits.clients)))
    for detector, rows in detectors(visits, training, visits.is_example):
        features = detector.features(visits, rows)
        scores[:, rows] = [detector.scores(method, features) for method in METHODS]
    rows = np.flatnonzero(visits.is_example)
    truth, weights = visits.is_bot[rows], visits.weights(rows)
    results = []
    for method, score in zip(METHODS, scores[:, rows], strict=True):
        precision, recall, f1, _ = precision_recall_fscore_support(
            truth, score >= cutoff, average="binary", sample_weight=weights, zero_division=0
        )
        people, bots, _ = roc_curve(truth, score.round(3), sample_weight=weights)
        curve = list(zip(people.round(4).tolist(), bots.round(4).tolist(), strict=True))
        results.append(Result(method, precision, recall, f1, auc(people, bots), curve))
    return results
