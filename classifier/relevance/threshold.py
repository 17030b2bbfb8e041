"""Where a category ends, without off-topic examples.

Scores here are on a scale from 0, for a page with nothing in common with the examples, to 1, for a typical
example. Every possible threshold is weighed by how well it explains what the user gave (Bayes' rule):

- Examples are a draw from the pages above the threshold. One that leaves examples out is unlikely, and so is
  one that lets in many pages that score lower than any example, since some of those would have been drawn.
  This holds whether the topic is a small or a large part of the crawl.
- An answer is likelier the more clearly the threshold puts its page on the right side.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from classifier.codes import Floats

PRIOR_SPREAD = 0.2  # of the threshold, before any evidence
EDGE = 0.06  # how gradually the pages that would be picked as examples thin out
STRAY = 0.02  # the chance of an example or an answer that no threshold explains
YOUNG = 150  # pages; a smaller crawl is made up to this with imagined ones, spread over the scale
SOFTNESS = 0.1  # of the step from off to on topic: the score for each unit of log odds

GAP_FROM, GAP_TO = 0.25, 0.9
GAP_DEPTH = 0.6  # the most pages in a gap, as a share of those in the crowds on either side
GAP_BLUR = 0.05  # so that chance makes no gaps

_CANDIDATES = np.linspace(-0.5, 2, 76, dtype=np.float32)[:, None]


class Evidence(NamedTuple):
    """Scores, each by a fit that has not seen its page."""

    examples: Floats
    population: Floats  # all pages, on topic or not
    accepted: Floats  # answers
    rejected: Floats


def estimate(evidence: Evidence, prior: float) -> float:
    """The posterior mean of the threshold."""

    def drawn(scores: NDArray[np.floating]) -> Floats:
        chances: Floats = expit((scores - _CANDIDATES) / EDGE) + STRAY
        return chances

    unseen = max(YOUNG - len(evidence.population), 0)
    size = drawn(evidence.population).sum(axis=1) + unseen * drawn(np.linspace(0, 1, 20)).mean(axis=1)
    margins = np.hstack([evidence.accepted - _CANDIDATES, _CANDIDATES - evidence.rejected])
    log_posterior = (
        -0.5 * np.square((_CANDIDATES[:, 0] - prior) / PRIOR_SPREAD)
        + np.log(drawn(evidence.examples) / size[:, None]).sum(axis=1)
        + np.log(expit(margins / SOFTNESS) + STRAY).sum(axis=1)
    )
    return float(softmax(log_posterior) @ _CANDIDATES[:, 0])


def find_gap(scores: Floats) -> float | None:
    """The lowest score around which pages are clearly scarce, with a crowd of them on either side."""
    density = np.exp(-0.5 * np.square((scores - _CANDIDATES) / GAP_BLUR)).sum(axis=1)
    below, above = np.maximum.accumulate(density), np.maximum.accumulate(density[::-1])[::-1]
    is_lowest = (density <= np.roll(density, 1)) & (density < np.roll(density, -1))
    gaps = _CANDIDATES[is_lowest & (density <= GAP_DEPTH * np.minimum(below, above)), 0]
    return next((float(gap) for gap in gaps if GAP_FROM <= gap <= GAP_TO), None)
