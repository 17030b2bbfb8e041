"""The fit behind a topic: examples against everything else, with the likely hits changing sides."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import inv
from scipy.special import expit, ndtr

from classifier.relevance.brief import Brief

ROUNDS = 2  # of letting crawled pages change sides; more change nothing
EXAMPLE_WEIGHT = 2.0  # against 1 for a general topic or a clear miss
FOUND_WEIGHT = 0.5  # of a crawled page that looks on topic: more learns faster, and strays further
ENOUGH_EXAMPLES = 6  # with fewer, a first impression of the crawled pages has to get the fit started
STAND_INS = 2  # examples that the likely hits together count as, in judging how on-topic pages score
ALIKE = 0.45  # without a table: a likely hit is this alike to the examples, next to the most alike
TWIN, TWIN_BY_TERMS = 0.55, 0.35  # the cosine to an example from which a page starts on its side
SPREAD = 0.3  # of on-topic scores before any are seen, as a share of their lead over off-topic ones
SOFTNESS = 0.15  # of the step from off to on topic, in the same unit
BROAD = 3  # leads by which the threshold falls for a tree that takes in every subject
RECALL_POWER = 1.8  # 2 in theory; the spread of a few examples is overrated, which would list too much
HEADROOM = 0.4  # spreads below the mean; higher, a tight crowd of hits would look worth cutting off
UNSEEN = 0.35  # how far towards the examples real off-topic pages are expected, until some are met

Scores = NDArray[np.floating]


class Ridge:
    """Weighted ridge regression in its dual form, which gives leave-one-out scores for free."""

    def __init__(self, likeness: Scores, brief: Brief, impressions: Scores | None, crawled: int) -> None:
        """`likeness` is between the examples, names, crawled pages, foils and counterexamples, in order."""
        sizes = [len(brief.examples), len(brief.names), crawled, len(brief.foils), len(brief.counterexamples)]
        self._likeness, self._breadth = likeness, brief.breadth
        self._examples, self._names, self._crawled, self._foils, _ = np.split(
            np.arange(len(likeness)), np.cumsum(sizes)[:-1]
        )
        name = min(1, 1 / max(sizes[1], 1) ** 0.5) if sizes[0] else EXAMPLE_WEIGHT
        unknown = min(1, 30 / max(crawled, 1)) ** 0.5  # many of them are on topic, so they say less
        self._labels = np.repeat([1.0, 1, 0, 0, 0], sizes)
        self._weights = np.repeat([EXAMPLE_WEIGHT, name, unknown, 1, EXAMPLE_WEIGHT], sizes)
        self._stand_ins = np.zeros(0, int)
        # To call an example's twins misses would teach only noise, or cost a crowded category its pages.
        nearest = likeness[np.ix_(self._crawled, self._examples)].max(axis=1, initial=0)
        is_twin = nearest > (TWIN if brief.table else TWIN_BY_TERMS)
        self._labels[self._crawled] = is_twin
        if crawled and sizes[0] < ENOUGH_EXAMPLES:
            first = np.maximum(self._by_likeness() if impressions is None else impressions, is_twin)
            self._stand_ins = self._crawled[first > 0.5]
            self._take_sides(first)
        self._solve()
        for _ in range(ROUNDS if crawled else 0):
            self._take_sides(expit(self.odds()))
            self._solve()

    def odds(self) -> Scores:
        """The log odds that each crawled page is on topic, by a fit that has not seen it."""
        odds: Scores = (self._scores[self._crawled] - self.threshold) / self.softness
        return odds

    def _by_likeness(self) -> Scores:
        """A first impression without a table: by how alike to the examples pages of one topic can be."""
        given = self._examples if len(self._examples) else self._names
        likeness = self._likeness[np.ix_(self._crawled, given)].mean(axis=1)
        best = self._crawled[np.argsort(likeness)[-5:]]
        peers, share = (given, 1) if len(self._examples) > 1 else (best, len(self._examples) * 0.7)
        mutual = self._likeness[np.ix_(peers, peers)][~np.eye(len(peers), dtype=bool)]
        usual = max(np.sort(likeness)[-5:].mean(), share * mutual.sum() / max(len(mutual), 1), 0.05)
        relevance: Scores = expit(4 * (likeness / (ALIKE * usual) - 1))
        return relevance

    def _take_sides(self, relevance: Scores) -> None:
        sureness = np.maximum(np.abs(2 * relevance - 1), 0.02)
        self._labels[self._crawled] = relevance > 0.5
        self._weights[self._crawled] = np.where(relevance > 0.5, FOUND_WEIGHT, 1) * sureness

    def _solve(self) -> None:
        system = self._likeness + 1
        system[np.diag_indices_from(system)] += 1 / self._weights
        inverse = inv(system, overwrite_a=True, check_finite=False)
        self.dual = inverse @ self._labels.astype(np.float32)
        self._scores = self._labels - self.dual / inverse.diagonal()
        self.threshold, self.softness = self._choose_threshold()

    def _choose_threshold(self) -> tuple[float, float]:
        """Maximise recall squared over the share of pages accepted, which peaks where F1 does.

        Recall is estimated from how the examples score (Lee and Liu 2003).
        """
        misses = self._scores[np.concatenate([self._crawled, self._foils])]
        against = self._scores[self._labels == 0]
        low = float(np.quantile(against, 0.25)) if len(against) else 0.0
        mean, lead, spread = self._on_topic_scores(low)
        unseen = low + lead * np.linspace(0, 2 * UNSEEN, max(15 - len(self._crawled) // 2, 0))
        everything = np.concatenate([misses, unseen, self._scores[self._examples], [mean]])
        candidates = np.linspace(min(low, mean - 4 * spread), mean - HEADROOM * spread, 60)
        accepted = ndtr((everything[:, None] - candidates) / (0.08 * lead)).mean(axis=0)
        worth = ndtr((mean - candidates) / spread) ** RECALL_POWER / accepted
        # The broader the topic, the more of it the examples leave out.
        return float(candidates[np.argmax(worth)]) - BROAD * self._breadth**3 * lead, SOFTNESS * lead

    def _on_topic_scores(self, low: float) -> tuple[float, float, float]:
        """Their mean, its lead over off-topic pages, and their spread."""
        examples, found = self._scores[self._examples], self._scores[self._stand_ins]
        if len(examples) < 2 and not len(found):  # left out, a lone example has nothing to be like
            given = self._examples if len(examples) else self._names
            fitted = self._labels[given] - self.dual[given] / self._weights[given]
            examples = np.array([low + (fitted.mean() - low) / 2])
        scores = np.concatenate([examples, found])
        weights = np.repeat([1, STAND_INS / max(len(found), 1)], [len(examples), len(found)])
        mean = float(np.average(scores, weights=weights))
        lead = max(mean - low, 0.05)
        squares = weights @ np.square(scores - mean) + 3 * (SPREAD * lead) ** 2
        return mean, lead, float(np.sqrt(squares / (weights.sum() + 2)))
