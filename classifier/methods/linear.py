"""The default method: ridge regression on words and meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack

from classifier.archive import State
from classifier.codes import Floats, Ids, unit
from classifier.embedding import Table
from classifier.features import bag, vectors
from classifier.methods.base import Lesson, posterior
from classifier.methods.vocabulary import by_word
from classifier.page import Example, Page, Section

SHARPNESS = 12


@dataclass
class Linear:
    categories: list[int]
    weights: Mapping[Section, float]
    ids: Ids
    idf: Floats
    coefficients: Floats
    table: Table | None

    @classmethod
    def fit(cls, lesson: Lesson) -> Self:
        tree = lesson.tree
        taught = {id for example in lesson.examples for id in example.categories}
        categories = [it.id for it in tree if it.id in taught or not tree.children(it.id)]
        names = [Page.from_text(f"{tree.path(id)} {tree[id].description}") for id in categories]
        named = (Example(page, (id,)) for page, id in zip(names, categories, strict=True))
        examples = [*lesson.examples, *named]
        pages = [example.page for example in examples]
        found = [np.zeros(1, np.uint32), *(bag(page, lesson.weights).ids for page in pages)]
        ids, counts = np.unique(np.concatenate(found), return_counts=True)
        idf = np.log1p(len(pages) / counts).astype(np.float32)
        self = cls(categories, lesson.weights, ids, idf, idf, lesson.table)
        targets = np.array([np.isin(categories, example.categories) for example in examples], np.float32)
        features = self._features(pages)
        kernel = (features @ features.T).toarray() + np.eye(len(pages), dtype=np.float32)
        self.coefficients = features.T @ np.linalg.solve(kernel, targets / np.sqrt(targets.mean(axis=0)))
        self.coefficients *= np.sqrt(targets.mean())
        return self

    @classmethod
    def from_state(cls, state: State, table: Table | None) -> Self:
        weights = {Section(name): weight for name, weight in state.pop("weights").items()}
        return cls(**state, weights=weights, table=table)

    def state(self) -> State:
        return {name: value for name, value in vars(self).items() if name != "table"}

    def probabilities(self, pages: Sequence[Page]) -> Floats:
        return posterior(SHARPNESS * (self._features(pages) @ self.coefficients))

    def evidence(self, page: Page, columns: Sequence[int]) -> Mapping[str, float]:
        places, values = self._row(page)
        weights = values * self.coefficients[places][:, columns].max(axis=1)
        return by_word(page, self.ids[places], weights)

    def _row(self, page: Page) -> tuple[np.ndarray, Floats]:
        ids, counts = bag(page, self.weights)
        places = np.searchsorted(self.ids, ids) % len(self.ids)
        known = self.ids[places] == ids
        return places[known], unit(np.log1p(counts[known]) * self.idf[places[known]])

    def _features(self, pages: Sequence[Page]) -> csr_array:
        places, values = zip(*map(self._row, pages), strict=True)
        parts = np.concatenate(values), np.concatenate(places), np.cumsum([0, *map(len, places)])
        words = csr_array(parts, (len(pages), len(self.ids)))
        if self.table is None:
            return words
        meaning = np.stack([vectors(page, self.table).ravel() for page in pages])
        return hstack([words, csr_array(meaning / 2)], format="csr")
