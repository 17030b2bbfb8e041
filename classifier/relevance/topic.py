"""On topic or not, with no off-topic examples from the user.

A ridge model sets the examples against general topics and whatever has been crawled. Each fit starts afresh
from the user's examples, so the topic cannot drift. Until enough pages have been crawled it leans on a
first impression, which also admits whatever lies under a category that is on topic as a whole.
"""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field
from typing import Self

import numpy as np
from scipy.special import expit

from classifier.archive import pack, unpack
from classifier.codes import Floats
from classifier.page import DEFAULT_WEIGHTS, Page, Section
from classifier.relevance.brief import Brief
from classifier.relevance.impression import Impression
from classifier.relevance.ridge import Ridge
from classifier.relevance.space import SLOTS, Space
from classifier.tables import WORDS_ONLY, open_table

ON_TOPIC = 0.5  # the relevance from which a page is listed
SHARPNESS = 20  # log odds for each unit of a first impression's lead
EVIDENCE = 30  # crawled pages at which the fit and the first impression count the same


@dataclass(frozen=True, slots=True)
class Topic:
    space: Space
    impression: Impression | None
    term_weights: Floats
    meaning_weights: Floats
    offset: float  # the threshold, less the fit's constant
    softness: float
    trust: float  # in the fit, against the first impression
    unbiased: Mapping[str, float] = field(default_factory=dict)  # the fit's odds for the URLs that it saw

    @classmethod
    def fit(
        cls, brief: Brief, crawled: Sequence[Page] = (), weights: Mapping[Section, float] = DEFAULT_WEIGHTS
    ) -> Self:
        """`crawled` is a fair sample of the pages met so far, on topic or not."""
        pages = [*brief.examples, *brief.names, *crawled, *brief.foils, *brief.counterexamples]
        space = Space.of(pages, brief.table, weights)
        terms, meanings = space.terms(pages), space.meanings(pages)
        first = None
        if brief.impression and brief.table:
            first = expit([SHARPNESS * brief.impression.leads(page, brief.table)[0] for page in crawled])
        ridge = Ridge((terms @ terms.T).toarray() + meanings @ meanings.T, brief, first, len(crawled))
        dual = ridge.dual.astype(np.float32)
        known = len(crawled) + len(brief.counterexamples) + len(brief.examples)
        return cls(
            space,
            brief.impression,
            terms.T @ dual,
            meanings.T @ dual,
            ridge.threshold - float(dual.sum()),
            ridge.softness,
            known / (known + EVIDENCE),
            dict(zip((page.url for page in crawled), ridge.odds().tolist(), strict=True)),
        )

    def relevance(self, page: Page) -> float:
        """From 0 to 1."""
        if (odds := self.unbiased.get(page.url)) is None:
            slots, values = self.space.page_terms(page)
            if not len(slots):
                return 0.0
            score = values @ self.term_weights[slots] + self.space.page_meaning(page) @ self.meaning_weights
            odds = float(score - self.offset) / self.softness
        if self.impression and self.space.table:
            subject, whole = self.impression.leads(page, self.space.table)
            odds = max(self.trust * odds + (1 - self.trust) * SHARPNESS * subject, SHARPNESS * whole)
        return float(expit(odds))

    def to_bytes(self) -> bytes:
        space, (slots,) = self.space, self.term_weights.nonzero()
        return pack(
            {
                "table": space.table.name if space.table else WORDS_ONLY,
                "weights": space.weights,
                "impression": self.impression and astuple(self.impression),
                "slots": slots.astype(np.uint32),
                "terms": np.stack([space.rarity[slots], self.term_weights[slots]]),
                "unseen_rarity": space.rarity.max(),
                "fit": [self.meaning_weights, self.offset, self.softness, self.trust],
            }
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        state = unpack(data)
        rarity, term_weights = np.full(SLOTS, state["unseen_rarity"], np.float32), np.zeros(SLOTS, np.float32)
        rarity[state["slots"]], term_weights[state["slots"]] = state["terms"]
        weights = {Section(name): weight for name, weight in state["weights"].items()}
        impression = state["impression"] and Impression(*state["impression"])
        return cls(
            Space(open_table(state["table"]), weights, rarity), impression, term_weights, *state["fit"]
        )
