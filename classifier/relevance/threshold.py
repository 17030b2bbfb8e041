"""Where a category ends, without off-topic examples.

Scores here are on a scale from 0, for a page with nothing in common with the examples, to 1, for a typical
example. Each comes from a fit that has not seen its page. Every possible threshold is weighed, by Bayes'
rule, against three kinds of evidence:

- Examples are a draw from the pages above the threshold. One that leaves examples out is unlikely. So is one
  that lets in many pages that score lower than any example, since some of those would have been drawn.
  This holds whether the topic is a small or a large part of the crawl.
- Topics tend to end where pages are scarce, in a gap between two crowds of them.
- An answer is likelier the more clearly the threshold puts its page on the right side.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from classifier.features.codes import Floats

PRIOR_SPREAD = 0.2  # of the threshold, before any evidence
CEILING = 0.95  # only answers push it higher, however alike the examples are
EDGE = 0.035  # how gradually the pages that would be picked as examples thin out
STRAY, SLIP = 0.02, 0.005  # the chance of an example, and of an answer, that no threshold explains
DOUBT = 0.16  # the spread of the threshold before any answer
YOUNG = 150  # pages; a smaller crawl is made up to this with imagined ones, spread over the scale
SOFTNESS = 0.1  # of the step from off to on topic: the score for each unit of log odds

GAP_WEIGHT = 5  # a gap with half as many pages as the crowds beside it is 2 ** this times likelier
GAP_BLUR = 0.04  # so that chance makes no gaps
GAP_RANGE = 0.25, 0.95
CLEAR_GAP = 0.45  # the most pages in one, as a share of those in the crowds
CLEAR_CROWD = 0.85  # the least median of the scores above it; lower, it is the edge of some other subject
HIGHEST_GAP = 0.6  # a higher one only sets apart pages like the examples, and adds no new subject

_CANDIDATES = np.linspace(-0.5, 2, 101, dtype=np.float32)[:, None]


def suggest(examples: Floats, population: Floats, prior: float) -> float:
    """The posterior mean before any answer. `population` is all pages, on topic or not."""

    def drawn(scores: NDArray[np.floating]) -> Floats:
        chances: Floats = expit((scores - _CANDIDATES) / EDGE) + STRAY
        return chances

    unseen = max(YOUNG - len(population), 0)
    size = drawn(population).sum(axis=1) + unseen * drawn(np.linspace(0, 1, 20)).mean(axis=1)
    by_examples = np.log(drawn(examples) / size[:, None]).sum(axis=1)
    return _posterior_mean(prior, PRIOR_SPREAD, by_examples - GAP_WEIGHT * np.log(_crowding(population)))


def settle(suggested: float, accepted: Floats, rejected: Floats) -> float:
    """The posterior mean, given the scores of the pages that the user has answered for."""
    margins = np.hstack([accepted - _CANDIDATES, _CANDIDATES - rejected])
    by_answers = np.log(expit(margins / SOFTNESS) + SLIP).sum(axis=1)
    return _posterior_mean(min(suggested, CEILING), DOUBT, by_answers)


def find_gap(scores: Floats) -> float | None:
    """The lowest score at which the pages fall clearly into those like the examples and the rest."""
    crowding = _crowding(np.pad(scores, (0, max(YOUNG - len(scores), 0))))  # the rest of the web scores 0
    is_bottom = (crowding <= np.roll(crowding, 1)) & (crowding < np.roll(crowding, -1))
    gaps = _CANDIDATES[is_bottom & (crowding <= CLEAR_GAP) & (_CANDIDATES[:, 0] <= HIGHEST_GAP), 0].tolist()
    return next((gap for gap in gaps if np.median(scores[scores > gap]) >= CLEAR_CROWD), None)


def _crowding(scores: Floats) -> Floats:
    """The pages around each candidate, as a share of the smaller of the crowds on its two sides."""
    density = 1 + np.exp(-0.5 * np.square((scores - _CANDIDATES) / GAP_BLUR)).sum(axis=1)
    below, above = np.maximum.accumulate(density), np.maximum.accumulate(density[::-1])[::-1]
    is_inside = (GAP_RANGE[0] <= _CANDIDATES[:, 0]) & (_CANDIDATES[:, 0] <= GAP_RANGE[1])
    return np.where(is_inside, density / np.minimum(below, above), np.float32(1))


def _posterior_mean(prior: float, spread: float, log_likelihoods: NDArray[np.floating]) -> float:
    candidates = _CANDIDATES[:, 0]
    return float(softmax(log_likelihoods - 0.5 * np.square((candidates - prior) / spread)) @ candidates)
