"""The default method: ridge regression over several views of a page, tuned and calibrated on the examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from classifier.archive import State
from classifier.codes import Floats
from classifier.embedding import Table
from classifier.features import Bag
from classifier.methods.base import Lesson, named_weights
from classifier.methods.calibration import tempered
from classifier.methods.linear import views
from classifier.methods.linear.attribution import features_by_word, meaning_by_word
from classifier.methods.linear.parameters import Parameters
from classifier.methods.linear.sites import is_cluttered, without_furniture
from classifier.methods.linear.space import Space
from classifier.page import Page, Section


@dataclass(frozen=True)
class Linear:
    learnt: Parameters
    weights: Mapping[Section, float]
    table: Table | None

    @classmethod
    def fit(cls, lesson: Lesson) -> Self:
        from classifier.methods.linear.training import train  # its optimiser is slow to import

        return cls(train(lesson), lesson.weights, lesson.table)

    @classmethod
    def from_state(cls, state: State, table: Table | None) -> Self:
        learnt = Parameters(**state["learnt"])
        furniture = {host: set(blocks) for host, blocks in state["furniture"]}
        weights = named_weights(state["weights"])
        return cls(learnt._replace(space=Space(*learnt.space), furniture=furniture), weights, table)

    def state(self) -> State:
        furniture = [(host, sorted(blocks)) for host, blocks in self.learnt.furniture.items()]
        learnt = self.learnt._replace(furniture={})._asdict()
        return {"learnt": learnt, "furniture": furniture, "weights": dict(self.weights)}

    @property
    def categories(self) -> list[int]:
        return self.learnt.categories

    def probabilities(self, pages: Sequence[Page]) -> Floats:
        learnt = self.learnt
        if len(learnt.categories) == 1:
            return np.ones((len(pages), 1), np.float32)
        pages = [self._own(page) for page in pages]
        found = self._features(pages)
        rows = csr_array(
            (found.data, learnt.rows[found.indices], found.indptr), (len(pages), len(learnt.sparse))
        )
        meanings = views.meanings(pages, self.table)
        log_odds = rows @ learnt.sparse + np.tensordot(meanings, learnt.dense) + learnt.bias
        return tempered(log_odds, learnt.tempering)

    def evidence(self, page: Page, columns: Sequence[int]) -> Mapping[str, float]:
        learnt, page = self.learnt, self._own(page)
        found = self._features([page])
        contrast = np.zeros(len(self.categories), np.float32)
        contrast[columns] = self.probabilities([page])[0, columns] + 1e-20
        contrast = contrast / contrast.sum() - np.float32(1 / len(contrast))
        if len(columns) < len(self.categories):
            leads = learnt.sparse[learnt.rows[found.indices]] @ contrast
            meant = meaning_by_word(page, self.table, learnt.dense.sum(axis=0) @ contrast)
        else:  # with no other category to speak against, a word counts by how many examples have it
            leads, meant = np.square(learnt.space.rarest - learnt.space.idf[found.indices]), {}
        written = features_by_word(page, Bag(learnt.space.ids[found.indices], found.data * leads))
        return {word: weight + meant.get(word, 0) for word, weight in written.items()}

    def _own(self, page: Page) -> Page:
        blocks = self.learnt.furniture.get(page.host, set())
        return views.heeded(
            without_furniture(page, blocks) if is_cluttered(page, blocks) else page, self.weights
        )

    def _features(self, pages: Sequence[Page]) -> csr_array:
        return self.learnt.space.sparse(
            [views.features(page, self.weights) for page in pages], self.learnt.shares
        )
