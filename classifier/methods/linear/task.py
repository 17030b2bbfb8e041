"""What is to be predicted: targets, balance, and the signals that the tree and the names add."""

from collections.abc import Sequence

import numpy as np

from classifier.features.codes import Floats
from classifier.methods.base import Truth
from classifier.methods.calibration import UNTEMPERED, Calibration, calibrate, tempering
from classifier.tree import CategoryTree

PENALTY = 0.4  # against the views' shares, which are tuned, so this is only where tuning starts
BALANCE = 0.5  # 0 lets every example count alike, 1 every category
BARE_NAME = 15  # what likeness to the name counts for a category that has nothing else; more takes more pages
EVENNESS = 0.3  # without examples, 0 makes all leaves equally likely, and 1 all siblings
ECHO = 0.5  # of what one more example would add to its category's score, were scores plain sums

# What each signal usually counts and how far that varies: a category's own score, the score of its
# relatives, the log of its number of examples, and the likeness of the page to its name.
_USUAL = np.array([13, 5, 0, 4], np.float32)
_SPREADS = np.array([5, 3, 0.3, 3], np.float32)


class Task:
    """Its rows are the examples, and after them each category's name as one more."""

    def __init__(self, truth: Truth, meanings: Floats, categories: Sequence[int], tree: CategoryTree) -> None:
        self.truth = truth
        self._counts = counts = truth.sum(axis=0)
        labels = np.concatenate([truth, np.eye(len(categories))], dtype=np.float32)
        each = labels.sum(axis=1, keepdims=True)
        importance = labels @ (counts + 1.0) ** -BALANCE / each[:, 0]
        self.penalties = (PENALTY * importance.mean() / importance).astype(np.float32)
        targets = labels / np.sqrt(each)
        self.targets = targets - np.average(targets, axis=0, weights=importance).astype(np.float32)
        self._taught = counts > 0
        typical = counts[self._taught].mean() if len(truth) else 1
        self._sizes = np.log(
            np.where(self._taught, counts + 1, typical + 1) / (typical + 1), dtype=np.float32
        )
        self._kinship = _kinship(categories, tree)
        self._crowding = np.where(self._taught, 0, _crowding(categories, tree))
        self._gists = gist(meanings[: len(truth)])
        self._names = gist(meanings[len(truth) :])
        self._likeness = self._gists.sum(axis=0) / (len(truth) + 5) @ self._names.T

    def calibrate(self, unseen: Floats) -> Calibration:
        """Fit the signals' factors to the held-out scores of the first examples."""
        count, taught = min(len(unseen), len(self.truth)), self._taught
        if taught.sum() < 2:
            return Calibration(_USUAL, unseen[:0], 0, np.zeros_like(unseen))
        scores, truth = unseen[:count], self.truth[:count]
        # A left-out example finds its own category one example short, as no new page will.
        missing = ECHO * np.maximum(scores, 0) / np.maximum(self._counts, 1) + 1 / len(self.targets)
        scores = scores + (truth * missing).astype(np.float32)
        likeness = self._gists[:count] @ self._names.T - self._likeness
        signals = np.stack(np.broadcast_arrays(scores, scores @ self._kinship, self._sizes, likeness))
        factors, log_odds, loss, found = calibrate(signals[:, :, taught], truth[:, taught], _USUAL, _SPREADS)
        slopes = np.zeros_like(unseen)
        slopes[:count, taught] = found
        return Calibration(factors, log_odds, loss, slopes @ self.mixing(factors).T)

    def tempering(self, log_odds: Floats) -> Floats:
        return tempering(log_odds, self.truth[: len(log_odds), self._taught]) if len(log_odds) else UNTEMPERED

    def mixing(self, factors: Floats) -> Floats:
        """The matrix that turns regression scores into their part of the log odds."""
        mixed: Floats = factors[0] * np.eye(len(self._kinship), dtype=np.float32) + factors[1] * self._kinship
        return mixed

    def extras(self, factors: Floats) -> tuple[Floats, Floats]:
        """The rest of the log odds: a matrix for a page's gist, and a bias."""
        by_name = np.where(self._taught, factors[3], BARE_NAME).astype(np.float32)
        return self._names.T * by_name, factors[2] * self._sizes - by_name * self._likeness - self._crowding


def gist(meanings: Floats) -> Floats:
    """One vector for each page: the mean of its body's and its opening's."""
    return (meanings[:, 0] + meanings[:, 1]) / 2


def _crowding(categories: Sequence[int], tree: CategoryTree) -> Floats:
    """What to take from each category's log odds, lest a branch draw pages just by having many leaves."""
    choices = [[len(tree.children(tree[step].parent)) for step in tree.lineage(id)] for id in categories]
    logs = np.array([np.log(each).sum() for each in choices], np.float32)
    centred: Floats = EVENNESS * (logs - logs.mean())
    return centred


def _kinship(categories: Sequence[int], tree: CategoryTree) -> Floats:
    """For each pair of categories, the branches that hold both. A large branch counts less for each."""
    lineages = [tree.lineage(id) for id in categories]
    places = {id: place for place, id in enumerate({step for lineage in lineages for step in lineage})}
    members = np.zeros((len(categories), len(places)), np.float32)
    for row, lineage in zip(members, lineages, strict=True):
        row[[places[step] for step in lineage]] = 1
    sizes = members.sum(axis=0)
    branches = members[:, (sizes > 1) & (sizes < len(categories))]
    kinship: Floats = branches / np.sqrt(branches.sum(axis=0)) @ branches.T
    return kinship
