"""On topic or not, with no off-topic examples from the user.

A ridge model sets the examples against general topics and whatever has been crawled. The crawled pages
that then score like examples change sides, and it is fitted again. Each fit starts afresh from the user's
examples, so the topic cannot drift; and each page is scored by a model that has not seen it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import inv
from scipy.special import expit, ndtr

from classifier.archive import pack, unpack
from classifier.codes import Floats
from classifier.embedding import Table
from classifier.page import DEFAULT_WEIGHTS, Page, Section
from classifier.relevance.brief import Brief
from classifier.relevance.space import Space
from classifier.tables import WORDS_ONLY, open_table

ON_TOPIC = 0.5  # the relevance from which a page is listed

ROUNDS = 2  # of letting crawled pages change sides; more change nothing
EXAMPLE_WEIGHT = 2.0  # against 1 for a general topic or a clear miss
FOUND_WEIGHT = 0.5  # of a crawled page that looks on topic: more learns faster, and strays further
ENOUGH_EXAMPLES = 5  # with fewer, the best crawled pages help to show how on-topic pages score
SPREAD = 0.3  # of on-topic scores before any are seen, as a share of their lead over off-topic ones
SOFTNESS = 0.15  # of the step from off to on topic, in the same unit

Scores = NDArray[np.floating]


@dataclass(frozen=True, slots=True)
class Topic:
    space: Space
    term_weights: Floats
    meaning_weights: Floats
    offset: float  # the threshold, less the model's constant
    softness: float
    unbiased: Mapping[str, float] = field(default_factory=dict)  # relevance by URL, of the pages it saw

    @classmethod
    def fit(
        cls,
        brief: Brief,
        crawled: Sequence[Page] = (),
        table: Table | None = None,
        weights: Mapping[Section, float] = DEFAULT_WEIGHTS,
    ) -> Self:
        """`crawled` is a fair sample of the pages met so far, on topic or not."""
        groups = [brief.examples, brief.names, crawled, brief.foils, brief.counterexamples]
        pages = [page for group in groups for page in group]
        space = Space.of(pages, table, weights)
        terms, meanings = space.terms(pages), space.meanings(pages)
        fit = _Fit((terms @ terms.T).toarray() + meanings @ meanings.T + 1, brief, len(crawled))
        for _ in range(ROUNDS if crawled else 0):
            fit.change_sides()
        dual = fit.dual.astype(np.float32)
        unbiased = dict(zip((page.url for page in crawled), fit.relevance().tolist(), strict=True))
        offset = fit.threshold - float(dual.sum())
        return cls(space, terms.T @ dual, meanings.T @ dual, offset, fit.softness, unbiased)

    def relevance(self, page: Page) -> float:
        """From 0 to 1."""
        if page.url in self.unbiased:
            return self.unbiased[page.url]
        slots, values = self.space.page_terms(page)
        if not len(slots):
            return 0.0
        score = values @ self.term_weights[slots] + self.space.page_meaning(page) @ self.meaning_weights
        return float(expit((score - self.offset) / self.softness))

    def to_bytes(self) -> bytes:
        space, (slots,) = self.space, self.term_weights.nonzero()
        return pack(
            {
                "table": space.table.name if space.table else WORDS_ONLY,
                "weights": space.weights,
                "slots": slots.astype(np.uint32),
                "terms": np.stack([space.rarity[slots], self.term_weights[slots]]),
                "unseen": [len(space.rarity), space.rarity.max()],
                "fit": [self.meaning_weights, self.offset, self.softness],
            }
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        state = unpack(data)
        rarity = np.full(*state["unseen"], dtype=np.float32)
        term_weights = np.zeros_like(rarity)
        rarity[state["slots"]], term_weights[state["slots"]] = state["terms"]
        weights = {Section(name): weight for name, weight in state["weights"].items()}
        return cls(Space(open_table(state["table"]), weights, rarity), term_weights, *state["fit"])


class _Fit:
    """Weighted ridge regression in its dual form, which gives leave-one-out scores for free."""

    def __init__(self, kernel: Scores, brief: Brief, crawled: int) -> None:
        self._kernel, self._brief = kernel, brief
        sizes = [len(brief.examples), len(brief.names), crawled, len(brief.foils), len(brief.counterexamples)]
        self._examples, self._names, self._crawled, self._foils, _ = np.split(
            np.arange(len(kernel)), np.cumsum(sizes)[:-1]
        )
        name = min(1, (sizes[0] + 1) / max(sizes[1], 1)) ** 0.5 if sizes[0] else EXAMPLE_WEIGHT
        unknown = min(1, 30 / max(crawled, 1)) ** 0.5  # many of them are on topic, so they say less
        self._labels = np.repeat([1.0, 1, 0, 0, 0], sizes)
        self._weights = np.repeat([EXAMPLE_WEIGHT, name, unknown, 1, EXAMPLE_WEIGHT], sizes)
        self._solve()

    def relevance(self) -> Scores:
        found: Scores = expit((self._scores[self._crawled] - self.threshold) / self.softness)
        return found

    def change_sides(self) -> None:
        relevance = self.relevance()
        sureness = np.maximum(np.abs(2 * relevance - 1), 0.02)
        self._labels[self._crawled] = relevance > ON_TOPIC
        self._weights[self._crawled] = np.where(relevance > ON_TOPIC, FOUND_WEIGHT, 1) * sureness
        self._solve()

    def _solve(self) -> None:
        system = self._kernel + np.diag(1 / self._weights).astype(np.float32)
        inverse = inv(system, overwrite_a=True, check_finite=False)
        self.dual = inverse @ self._labels.astype(np.float32)
        self._scores = self._labels - self.dual / inverse.diagonal()
        self.threshold, self.softness = self._choose_threshold()

    def _choose_threshold(self) -> tuple[float, float]:
        """Maximise recall squared over the share of pages accepted, which peaks where F1 does.

        Recall is estimated from how the examples score (Lee and Liu 2003).
        """
        crawled, foils = self._scores[self._crawled], self._scores[self._foils]
        wanted = self._scores[self._examples]
        misses = np.concatenate([crawled, foils])
        low = float(np.quantile(misses, 0.25)) if len(misses) else 0.0
        if len(wanted) < ENOUGH_EXAMPLES:
            wanted = self._with_stand_ins(wanted, crawled, foils, low)
        mean = float(wanted.mean())
        lead = max(mean - low, 0.05)
        spread = np.sqrt((np.square(wanted - mean).sum() + 3 * (SPREAD * lead) ** 2) / (len(wanted) + 2))
        candidates = np.linspace(min(low, mean - 4 * spread), mean, 60)
        everything = np.concatenate([misses, wanted])
        accepted = ndtr((everything[:, None] - candidates) / (0.08 * lead)).mean(axis=0)
        # The broader the topic, the more of it the examples leave out.
        caution = 2 + 20 * self._brief.breadth**3
        worth = ndtr((mean - candidates) / spread) ** caution / accepted
        return float(candidates[np.argmax(worth)]), SOFTNESS * lead

    def _with_stand_ins(self, wanted: Scores, crawled: Scores, foils: Scores, low: float) -> Scores:
        """Make up the number with the best crawled pages, as far as they stand clear of every foil."""
        floor = max(float(foils.max(initial=low)), low + 0.1)
        best = np.sort(crawled[crawled > floor])[::-1][: 3 * ENOUGH_EXAMPLES]
        known = np.concatenate([wanted[wanted > floor], best[:: len(wanted) + 1]])
        return known if len(known) else np.array([floor + 0.1])
