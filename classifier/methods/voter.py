"""The ensemble's classifier for one section: the best of several learners, by cross-validation."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from classifier.features.codes import Floats, Ids
from classifier.features.terms import Bag
from classifier.features.tfidf import column_idf, tfidf_rows
from classifier.features.vocabulary import document_frequencies, matrix
from classifier.methods.base import Truth, posterior
from classifier.methods.calibration import sharpness

FOLDS = 3
MAX_TERMS = 10_000  # the commonest; each learner is fitted four times, and more would slow them all


class Voter(NamedTuple):
    learner: str
    ids: Ids
    idf: Floats
    coefficients: Floats
    intercepts: Floats
    trust: Floats  # by category: the share of its held-out examples that were recognised

    @classmethod
    def fit(cls, bags: Sequence[Bag], truth: Truth) -> Self:
        frequencies = document_frequencies(bags)
        ids = np.sort(frequencies.ids[np.argsort(-frequencies.counts, kind="stable")[:MAX_TERMS]])
        counts = matrix(bags, ids)
        idf = column_idf(counts)
        rows, learners = tfidf_rows(counts, idf), _learners()
        held_out = {name: _cross_validate(learner, rows, truth) for name, learner in learners.items()}
        best = max(held_out, key=lambda name: _recognised(held_out[name], truth).sum())
        coefficients, intercepts = _fit(learners[best], rows, truth)
        factor = sharpness(held_out[best], truth)
        return cls(best, ids, idf, factor * coefficients, factor * intercepts, trust(held_out[best], truth))

    def rows(self, bags: Sequence[Bag]) -> csr_array:
        return tfidf_rows(matrix(bags, self.ids), self.idf)

    def probabilities(self, bags: Sequence[Bag]) -> Floats:
        """A row for each bag, all zero if it has no known term."""
        rows = self.rows(bags)
        has_terms = np.diff(rows.indptr)[:, None] > 0
        probabilities: Floats = has_terms * posterior(rows @ self.coefficients + self.intercepts)
        return probabilities


def trust(scores: Floats, truth: Truth) -> Floats:
    """Each category's recall, by the rule of succession so that one example does not make it zero."""
    recalls: Floats = ((_recognised(scores, truth) @ truth.astype(int) + 1) / (truth.sum(axis=0) + 2)).astype(
        np.float32
    )
    return recalls


def _recognised(scores: Floats, truth: Truth) -> Truth:
    right: Truth = truth[np.arange(len(truth)), scores.argmax(axis=1)]
    return right


def _learners() -> dict[str, Any]:
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import ComplementNB
    from sklearn.svm import LinearSVC

    return {
        "one-vs-all": LinearSVC(dual=True, tol=0.1, random_state=0),
        "logistic regression": LogisticRegression(C=30, max_iter=30),
        "naive Bayes": ComplementNB(alpha=0.3),
    }


def _cross_validate(learner: Any, rows: csr_array, truth: Truth) -> Floats:
    """Each example's scores from a learner that did not see it."""
    folds = np.argsort(np.argsort(truth.argmax(axis=1), kind="stable")) % FOLDS
    scores = np.zeros(truth.shape, np.float32)
    for fold in range(FOLDS):
        coefficients, intercepts = _fit(learner, rows[folds != fold], truth[folds != fold])
        scores[folds == fold] = rows[folds == fold] @ coefficients + intercepts
    return scores


def _fit(learner: Any, rows: csr_array, truth: Truth) -> tuple[Floats, Floats]:
    """The learner as plain arrays. A category without examples here scores low."""
    coefficients = np.zeros((rows.shape[1], truth.shape[1]), np.float32)
    intercepts = np.full(truth.shape[1], -1, np.float32)
    examples, labels = truth.nonzero()
    seen = np.unique(labels)
    if len(seen) < 2:
        return coefficients, intercepts
    with warnings.catch_warnings(action="ignore"):  # stopping early, and few examples a category, are meant
        learner.fit(rows[examples], labels)
    slopes = learner.coef_ if hasattr(learner, "coef_") else learner.feature_log_prob_
    offsets = getattr(learner, "intercept_", np.zeros(len(seen)))
    if len(slopes) == 1:
        slopes, offsets = np.concatenate([-slopes, slopes]), np.concatenate([-offsets, offsets])
    coefficients[:, seen] = (slopes - slopes.mean(axis=0)).T
    intercepts[seen] = offsets - offsets.mean()
    return coefficients, intercepts
