"""Two classifiers, of the text and of the title and h1, multiplied together: Fan et al. (2001)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import rel_entr

from classifier.archive import State
from classifier.features.codes import Floats, Ids, unit
from classifier.features.terms import Bag
from classifier.features.tfidf import column_idf, tfidf_rows
from classifier.features.vocabulary import (
    by_word,
    contrast,
    document_frequencies,
    matrix,
    section_bag,
)
from classifier.features.weights import named_weights
from classifier.methods.base import Features, TrainingSet, Truth, posterior, truth_of
from classifier.methods.calibration import sharpness
from classifier.page import Page, Section
from classifier.tables.embedding import Table

FEATURES = 2_000  # as in the paper
PARTS = ((Section.BODY,), (Section.TITLE, Section.H1))  # the paper's text, and its structure
HELD_OUT = 4  # one example in this many sets the confidence
FAINTEST = 0.01  # added to a cosine, so that a title with no word of a category is no veto


class Part(NamedTuple):
    """A classifier of one part of the page."""

    ids: Ids
    idf: Floats
    profiles: Floats  # a row for each term, a column for each category


class Matcher(Protocol):
    def profiles(self, counts: csr_array, idf: Floats, truth: Truth) -> Floats: ...

    def log_scores(self, counts: csr_array, part: Part) -> Floats: ...


class Bayes:
    def profiles(self, counts: csr_array, idf: Floats, truth: Truth) -> Floats:
        """log P(w|C), with Laplace's smoothing."""
        occurrences = counts.T @ truth.astype(np.float32) + 1
        logs: Floats = np.log(occurrences / occurrences.sum(axis=0))
        return logs

    def log_scores(self, counts: csr_array, part: Part) -> Floats:
        """The n-th root of P(D|C), for n distinct words, so that the long text does not drown the title."""
        roots: Floats = counts @ part.profiles / np.maximum(np.diff(counts.indptr), 1)[:, None]
        return roots


class Similarity:
    def profiles(self, counts: csr_array, idf: Floats, truth: Truth) -> Floats:
        """Each category's centroid."""
        return unit(truth.T.astype(np.float32) @ tfidf_rows(counts, idf)).T

    def log_scores(self, counts: csr_array, part: Part) -> Floats:
        """The cosine, which needs no root: it does not shrink as a text grows."""
        logs: Floats = np.log(tfidf_rows(counts, part.idf) @ part.profiles + FAINTEST)
        return logs


def expected_cross_entropy(counts: csr_array, truth: Truth) -> Floats:
    """For each term F, P(F) times the sum over categories of P(C|F) log(P(C|F) / P(C))."""
    pages = (counts > 0).T @ truth.astype(np.float32)
    with_term = pages.sum(axis=1, keepdims=True)
    divergence = rel_entr(pages / np.maximum(with_term, 1), truth.sum(axis=0) / truth.sum()).sum(axis=1)
    entropies: Floats = with_term[:, 0] / truth.sum() * divergence
    return entropies


@dataclass(frozen=True)
class Fusion:
    matcher: ClassVar[Matcher]

    categories: list[int]
    parts: list[Part]
    weights: Mapping[Section, float]
    sharpness: float  # the paper only ranks; this makes probabilities of its products

    @classmethod
    def fit(cls, training: TrainingSet) -> Self:
        examples = training.with_names()
        categories = sorted({id for example in examples for id in example.categories})
        truth = truth_of(examples, categories)
        bags = [[section_bag(it.page, sections, training.weights) for it in examples] for sections in PARTS]
        order = np.argsort(truth.argmax(axis=1), kind="stable")
        held, rest = order[1::HELD_OUT], np.delete(order, np.s_[1::HELD_OUT])
        trial = cls(categories, [cls._part([each[it] for it in rest], truth[rest]) for each in bags], {}, 1)
        scores = trial._log_scores([[each[it] for it in held] for each in bags]) if len(held) else truth[held]
        parts = [cls._part(each, truth) for each in bags]
        return cls(categories, parts, training.weights, sharpness(scores.astype(np.float32), truth[held]))

    @classmethod
    def _part(cls, bags: Sequence[Bag], truth: Truth) -> Part:
        ids = document_frequencies(bags).ids
        counts = matrix(bags, ids)
        best = np.sort(np.argsort(-expected_cross_entropy(counts, truth), kind="stable")[:FEATURES])
        idf = column_idf(counts)[best]
        return Part(ids[best], idf, cls.matcher.profiles(counts[:, best], idf, truth))

    @classmethod
    def from_state(cls, state: State, table: Table | None) -> Self:
        parts = [Part(*part) for part in state["parts"]]
        return cls(state["categories"], parts, named_weights(state["weights"]), state["sharpness"])

    def state(self) -> State:
        return vars(self) | {"weights": dict(self.weights)}

    def features(self, pages: Sequence[Page]) -> list[Features]:
        return [Features([section_bag(page, sections, self.weights) for sections in PARTS]) for page in pages]

    def probabilities(self, pages: Sequence[Features]) -> Floats:
        bags = list(zip(*(page.bags for page in pages), strict=True))
        return posterior(self.sharpness * self._log_scores(bags))

    def _log_scores(self, bags: Sequence[Sequence[Bag]]) -> Floats:
        text, structure = (
            self.matcher.log_scores(matrix(each, part.ids), part)
            for each, part in zip(bags, self.parts, strict=True)
        )
        return text + structure

    def evidence(self, page: Page, columns: Sequence[int]) -> Mapping[str, float]:
        evidence: Counter[str] = Counter()
        for sections, part in zip(PARTS, self.parts, strict=True):
            row = matrix([section_bag(page, sections, self.weights)], part.ids)
            leads = part.profiles[row.indices] @ contrast(columns, len(self.categories))
            evidence.update(by_word(page, part.ids[row.indices], leads * row.data / max(row.nnz, 1)))
        return evidence


class BayesFusion(Fusion):
    matcher = Bayes()


class SimilarityFusion(Fusion):
    matcher = Similarity()
