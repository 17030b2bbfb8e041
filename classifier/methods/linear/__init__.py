"""The default method: ridge regression over several views of a page, tuned and calibrated on the examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from classifier.archive import State
from classifier.features.codes import Floats
from classifier.features.terms import Bag
from classifier.features.weights import named_weights
from classifier.methods.base import Features, TrainingSet
from classifier.methods.calibration import tempered
from classifier.methods.linear import views
from classifier.methods.linear.attribution import features_by_word, meaning_by_word
from classifier.methods.linear.parameters import Parameters
from classifier.methods.linear.sites import is_cluttered, without_boilerplate
from classifier.methods.linear.vectorizer import Vectorizer
from classifier.page import Page, Section
from classifier.tables.embedding import Table

_ARRAYS = Parameters._fields[2:]


@dataclass(frozen=True)
class Linear:
    learnt: Parameters
    weights: Mapping[Section, float]
    table: Table | None

    @classmethod
    def fit(cls, training: TrainingSet) -> Self:
        from classifier.methods.linear.training import train  # its optimiser is slow to import

        return cls(train(training), training.weights, training.table)

    @classmethod
    def from_state(cls, state: State, table: Table | None) -> Self:
        # Saved models keep the names of format 1.
        arrays = {name: state["learnt"][name] for name in _ARRAYS}
        boilerplate = {host: set(blocks) for host, blocks in state["furniture"]}
        learnt = Parameters(Vectorizer(*state["learnt"]["space"]), boilerplate, **arrays)
        return cls(learnt, named_weights(state["weights"]), table)

    def state(self) -> State:
        learnt = {"space": self.learnt.vectorizer} | {name: getattr(self.learnt, name) for name in _ARRAYS}
        boilerplate = [(host, sorted(blocks)) for host, blocks in self.learnt.boilerplate.items()]
        return {"learnt": learnt, "furniture": boilerplate, "weights": dict(self.weights)}

    @property
    def categories(self) -> list[int]:
        return self.learnt.categories

    def features(self, pages: Sequence[Page]) -> list[Features]:
        if len(self.categories) == 1:  # there is nothing to tell apart
            return [Features()] * len(pages)
        own = list(map(self._own, pages))
        meanings = views.meanings(own, self.table)
        return [
            Features([views.features(page, self.weights)], it) for page, it in zip(own, meanings, strict=True)
        ]

    def probabilities(self, pages: Sequence[Features]) -> Floats:
        learnt = self.learnt
        if len(learnt.categories) == 1:
            return np.ones((len(pages), 1), np.float32)
        found = learnt.vectorizer.sparse([page.bags[0] for page in pages], learnt.shares)
        rows = csr_array(
            (found.data, learnt.rows[found.indices], found.indptr), (len(pages), len(learnt.sparse))
        )
        meanings = np.stack([page.meanings for page in pages])
        log_odds = rows @ learnt.sparse + np.tensordot(meanings, learnt.dense) + learnt.bias
        return tempered(log_odds, learnt.tempering)

    def evidence(self, page: Page, columns: Sequence[int]) -> Mapping[str, float]:
        learnt, page = self.learnt, self._own(page)
        found = learnt.vectorizer.sparse([views.features(page, self.weights)], learnt.shares)
        contrast = np.zeros(len(self.categories), np.float32)
        contrast[columns] = self.probabilities(self.features([page]))[0, columns] + 1e-20
        contrast = contrast / contrast.sum() - np.float32(1 / len(contrast))
        if len(columns) < len(self.categories):
            leads = learnt.sparse[learnt.rows[found.indices]] @ contrast
            meant = meaning_by_word(page, self.table, learnt.dense.sum(axis=0) @ contrast)
        else:  # with no other category to speak against, a word counts by how many examples have it
            leads, meant = np.square(learnt.vectorizer.rarest - learnt.vectorizer.idf[found.indices]), {}
        written = features_by_word(page, Bag(learnt.vectorizer.ids[found.indices], found.data * leads))
        return {word: weight + meant.get(word, 0) for word, weight in written.items()}

    def _own(self, page: Page) -> Page:
        blocks = self.learnt.boilerplate.get(page.host, set())
        return views.heeded(
            without_boilerplate(page, blocks) if is_cluttered(page, blocks) else page, self.weights
        )
