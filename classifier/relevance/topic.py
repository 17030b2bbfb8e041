"""On topic or not: how likely a page is to belong to each of the user's categories."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from classifier.archive import pack, unpack
from classifier.features.codes import Floats
from classifier.features.weights import named_weights
from classifier.page import DEFAULT_WEIGHTS, Page, Section
from classifier.relevance.fitting import Fitter
from classifier.relevance.labels import Labels
from classifier.relevance.neighbours import Neighbours
from classifier.relevance.references import References
from classifier.relevance.space import SLOTS, Index, Points, Space
from classifier.tables import WORDS_ONLY, open_table
from classifier.tables.embedding import Table

SAME_PAGE = 0.999  # the similarity from which a page is one that the fit has seen
CERTAIN = 20  # log odds


@dataclass(frozen=True, slots=True)
class Topic:
    """The arrays have a row for each page that it was fitted on, and a column for each scorer."""

    space: Space
    references: Index
    categories: NDArray[np.int64]  # of the scorers; a whole category may have two
    by_meaning: NDArray[np.bool_]
    thresholds: Floats
    radii: Floats
    duals: Floats
    held_out: Floats
    odds: Floats  # of the references themselves, whose own part in the fit would bias their scores

    @classmethod
    def fit(
        cls,
        labels: Labels,
        crawled: Sequence[Page] = (),
        table: Table | None = None,
        weights: Mapping[Section, float] = DEFAULT_WEIGHTS,
    ) -> Self:
        """`crawled` is a fair sample of the pages met so far, on topic or not."""
        references = References(labels, crawled, table)
        space = Space.of(references.pages, table, weights, references.languages)
        index = Index(space.points(references.pages))
        fitter = Fitter(references, index)
        columns = (np.array(column).T for column in zip(*fitter.scorers(), strict=True))
        categories, by_meaning, thresholds, duals, held_out = columns
        odds = fitter.neighbours.smoothed(held_out, held_out) - thresholds
        presumed = set(map(id, labels.presumed))
        for row, said in enumerate([*references.examples, *references.answers]):
            if id(said) not in presumed:
                lineage = [step for category in said.categories for step in labels.tree.lineage(category)]
                odds[row] = np.where(np.isin(categories, lineage), CERTAIN, -CERTAIN)
        is_own = np.equal.outer(references.categories, categories)
        odds[references.name_rows] = np.where(is_own, CERTAIN, -CERTAIN)
        return cls(space, index, categories, by_meaning, thresholds, fitter.radii, duals, held_out, odds)

    def relevances(self, pages: Sequence[Page]) -> Floats:
        """Probabilities, with a row for each page and a column for each of `categories`."""
        if not pages:
            return np.zeros((0, len(self.categories)), np.float32)
        if any(page.parts for page in pages):
            return np.array([self._of_site(page.parts or [page]) for page in pages])
        points = self.space.points(pages)
        similarities = self.references.similarities(points)
        scores = similarities @ self.duals
        if self.by_meaning.any():
            alike = points.meanings @ self.references.points.meanings.T
            scores[:, self.by_meaning] = alike @ self.duals[:, self.by_meaning]
        odds = Neighbours.of(similarities, self.radii).smoothed(scores, self.held_out) - self.thresholds
        is_seen = similarities.max(axis=1) >= SAME_PAGE
        odds[is_seen] = self.odds[similarities[is_seen].argmax(axis=1)]
        probabilities: Floats = expit(odds)
        return probabilities

    def _of_site(self, parts: Sequence[Page]) -> Floats:
        """A site is as relevant as the better half of its pages, since few sites keep to one subject.

        They may be relevant to different categories, of which the strongest then takes the site.
        """
        each = self.relevances(parts)
        better = each[np.argsort(-each.max(axis=1))[: (len(parts) + 1) // 2]]
        means: Floats = better.mean(axis=0)
        return means * np.float32(better.max(axis=1).mean() / max(means.max(), 1e-9))

    def admitting(self, relevances: Floats, min_relevance: float) -> list[set[int]]:
        """For each row of relevances, the categories that take its page; none if it is off topic."""
        return [set(self.categories[row].tolist()) for row in relevances >= min_relevance]

    def columns(self, within: Collection[int] | None) -> NDArray[np.bool_]:
        """Which scorers are those of these categories; all, if none is."""
        found = np.isin(self.categories, list(within or ()))
        return found | ~found.any()

    def to_bytes(self) -> bytes:
        space, (terms, meanings) = self.space, self.references.points
        return pack(
            {
                "table": space.table.name if space.table else WORDS_ONLY,
                "weights": space.weights,
                "idf": [space.idf.max(), space.idf[np.unique(terms.indices)]],
                "terms": [terms.data, terms.indices, terms.indptr],
                "meanings": meanings,
                "fit": [getattr(self, field.name) for field in fields(self)[2:]],
            }
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        state = unpack(data)
        terms = csr_array(tuple(state["terms"]), (len(state["meanings"]), SLOTS))
        unseen, seen = state["idf"]
        idf = np.full(SLOTS, unseen, np.float32)
        idf[np.unique(terms.indices)] = seen
        space = Space(open_table(state["table"]), named_weights(state["weights"]), idf)
        return cls(space, Index(Points(terms, state["meanings"])), *state["fit"])
