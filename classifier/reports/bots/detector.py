"""Learning from the bots that announce themselves what the others look like."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from classifier.reports.bots.fuzzy import FuzzyRules, grow_tree
from classifier.reports.bots.traffic import Column, Runs, changes
from classifier.reports.bots.visits import Visits

FOLDS = 5
WORDING_FOLDS = 4
VISITS_A_CLIENT = 10  # training sees no more; an uptime monitor's thousandth visit is like its first
VISITS_A_KIND = 8_000  # bounds the time of training on a large log
MAX_BOT_SHARE = 1 / 3  # of the training weight: below the cut-off, so that no evidence means a person

WORDING = "bot likeness"  # of a visit's targets and referrers, from 0 to 100


class Detector:
    """Each method is fitted when it is first asked for, all on the same rows."""

    def __init__(self, visits: Visits, rows: Column, names: Sequence[str]) -> None:
        rows, self._weights = _sample(visits, rows)
        self.names = [*names, WORDING]
        self._is_bot = visits.is_bot[rows]
        wording, folds = visits.wording[rows], visits.folds(rows, WORDING_FOLDS)

        def fit_wording(kept: Column) -> LogisticRegression:
            model = LogisticRegression(C=10, solver="liblinear", dual=True, tol=0.01, random_state=0)
            return model.fit(wording[kept], self._is_bot[kept], self._weights[kept])

        # Training rows get their likeness from a model that has not seen them, as later rows will.
        likeness = np.zeros(len(rows))
        for held in (folds == fold for fold in range(WORDING_FOLDS)):
            likeness[held] = fit_wording(~held).predict_proba(wording[held])[:, 1]
        self._wording = fit_wording(np.arange(len(rows)))
        self._training = self._matrix(visits, rows, likeness)

    def features(self, visits: Visits, rows: Column) -> Column:
        return self._matrix(visits, rows, self._wording.predict_proba(visits.wording[rows])[:, 1])

    def scores(self, method: str, features: Column) -> Column:
        """From 0 for a person to 1 for a bot, by `boosting`, `fuzzy` or `tree`."""
        if method == "fuzzy":
            return self._fuzzy.scores(features)
        if method == "tree":
            return np.asarray(
                grow_tree(self._training, self._is_bot, self._weights).predict_proba(features)[:, 1]
            )
        return np.asarray(self._boosting.predict_proba(_binned(features))[:, 1])

    def rules(self, method: str, cutoff: float) -> FuzzyRules:
        """The fuzzy rules. For another method, which has none, rules that imitate its verdicts."""
        if method == "fuzzy":
            return self._fuzzy
        return FuzzyRules.fit(self._training, self.scores(method, self._training) >= cutoff, self._weights)

    @cached_property
    def _fuzzy(self) -> FuzzyRules:
        return FuzzyRules.fit(self._training, self._is_bot, self._weights)

    @cached_property
    def _boosting(self) -> HistGradientBoostingClassifier:
        model = HistGradientBoostingClassifier(
            learning_rate=0.08,
            max_features=0.25,
            l2_regularization=1,
            min_samples_leaf=int(np.clip(len(self._is_bot) // 20, 2, 20)),
            early_stopping=False,
            random_state=0,
        )
        return model.fit(_binned(self._training), self._is_bot, self._weights)

    def _matrix(self, visits: Visits, rows: Column, likeness: Column) -> Column:
        columns = [visits.features[name][rows] for name in self.names[:-1]]
        return np.stack([*columns, 100 * likeness], axis=1, dtype=np.float32)


def shared_features(visits: Visits, training: Visits | None) -> list[str]:
    """Referrers and cookies count only if both logs record them."""
    return [name for name in visits.features if training is None or name in training.features]


def detectors(visits: Visits, training: Visits | None, wanted: Column) -> Iterator[tuple[Detector, Column]]:
    """Detectors, each with the wanted rows that it may judge: none judges a client it learnt from."""
    names = shared_features(visits, training)
    if training is not None:
        yield Detector(training, np.flatnonzero(training.is_example), names), np.flatnonzero(wanted)
        return
    folds = visits.folds(np.arange(len(wanted)), FOLDS)
    for held in (folds == fold for fold in range(FOLDS)):
        yield (
            Detector(visits, np.flatnonzero(visits.is_example & ~held), names),
            np.flatnonzero(wanted & held),
        )


def _binned(features: Column) -> Column:
    """At most 255 values a feature. Boosting would find its own bins by weighted percentiles, slowly."""
    return np.asarray((12 * np.log1p(features)).round().clip(0, 254))


def _sample(visits: Visits, rows: Column) -> tuple[Column, Column]:
    """The rows to train on, and their weights."""
    random = np.random.default_rng(0)
    rows = rows[np.lexsort((random.random(len(rows)), visits.clients[rows]))]
    clients = Runs(changes(visits.clients[rows]))
    rows = rows[np.arange(len(rows)) - clients.first[clients.of_row] < VISITS_A_CLIENT]
    weights, is_bot = visits.weights(rows), visits.is_bot[rows]
    bot_share = min(np.average(is_bot, weights=weights), MAX_BOT_SHARE)
    kept = np.concatenate([random.permutation(np.flatnonzero(is_bot == k))[:VISITS_A_KIND] for k in (0, 1)])
    weights, is_bot = weights[kept], is_bot[kept]
    weights[is_bot] *= bot_share / (1 - bot_share) * weights[~is_bot].sum() / weights[is_bot].sum()
    return rows[kept], weights
