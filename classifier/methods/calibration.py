"""From regression scores to probabilities that come true as often as they say."""

from typing import NamedTuple

import numpy as np

from classifier.features.codes import Floats
from classifier.methods.base import Truth, posterior

LEAD = 3  # in log odds; tempering pulls a page's lead over the mean towards this

UNTEMPERED: Floats = np.array([1, 0], np.float32)


class Calibration(NamedTuple):
    factors: Floats  # one for each signal
    log_odds: Floats
    loss: float
    slopes: Floats  # of the loss, by each example's combined score for each category


def calibrate(signals: Floats, truth: Truth, usual: Floats, spreads: Floats) -> Calibration:
    """The factors with which some matrices of scores, summed, best predict the truth under a softmax.

    Naming any of an example's categories is right. With few examples the factors stay near the usual ones.
    """
    from scipy.optimize import minimize  # slow to import, and no use in classifying

    flat = signals.reshape(len(signals), -1)

    def judge(departures: Floats) -> Calibration:
        factors = (usual + spreads * departures).astype(np.float32)
        log_odds = (factors @ flat).reshape(truth.shape)
        probabilities = posterior(log_odds) + np.float32(1e-20)
        right = probabilities * truth
        totals = right.sum(axis=1, keepdims=True)
        loss = -np.log(totals, dtype=float).sum() + departures @ departures / 2
        return Calibration(factors, log_odds, float(loss), probabilities - right / totals)

    def objective(departures: Floats) -> tuple[float, Floats]:
        *_, loss, slopes = judge(departures)
        return loss, spreads * (flat @ slopes.ravel()) + departures

    start = np.zeros(len(usual))
    return judge(minimize(objective, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-5}).x)


def sharpness(scores: Floats, truth: Truth) -> float:
    """The factor that makes these held-out scores into log odds. It is positive, so their order stays."""
    scale = 1 / (float(scores.std(axis=1).mean()) + 1e-6) if len(scores) else 1
    usual = np.array([scale], np.float32)
    return max(float(calibrate(scores[None], truth, usual, 10 * usual).factors[0]), scale / 10)


def tempering(log_odds: Floats, truth: Truth) -> Floats:
    """The factors for `tempered` that suit these held-out log odds."""
    spreads = np.full(2, min(len(truth) / 100, 1), np.float32)
    factors = calibrate(_readings(log_odds), truth, UNTEMPERED, spreads).factors
    return factors if factors[0] > 0 and factors[0] + LEAD * factors[1] > 0 else np.abs(factors)


def tempered(log_odds: Floats, factors: Floats) -> Floats:
    """Probabilities in like order. A plain softmax trusts a large lead too much, a small one too little."""
    return posterior(np.tensordot(factors, _readings(log_odds), 1))


def _readings(log_odds: Floats) -> Floats:
    centred = log_odds - log_odds.mean(axis=1, keepdims=True)
    return np.stack([centred, LEAD * centred / (1 + centred.max(axis=1, keepdims=True))])
