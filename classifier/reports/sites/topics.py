"""Latent Dirichlet allocation over pages."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.decomposition import LatentDirichletAllocation

from classifier.errors import InputError
from classifier.features.codes import Floats, unit
from classifier.features.terms import Bag, bag, spellings
from classifier.features.vocabulary import document_frequencies, matrix
from classifier.page import Page, Section

VOCABULARY = 5_000  # the commonest terms; more is slower and finds the same topics
MAX_SHARE = 0.6  # of the pages; a term in more of them belongs to the subject, not to a topic
ITERATIONS = 12
NAME_WORDS = 4

_SECTIONS = {Section.TITLE: 2.0, Section.BODY: 1.0}


class Topics:
    def __init__(self, pages: Sequence[Page], count: int) -> None:
        bags, spelled = _bags(pages), spellings(pages)
        ids, spread = document_frequencies(bags)
        is_word = np.array([not spelled.get(id, "0").isdigit() for id in ids.tolist()], bool)
        usable = np.flatnonzero(is_word & (spread >= 2) & (spread <= max(2, MAX_SHARE * len(pages))))
        if not len(usable):
            raise InputError("The listed pages are too few or too alike to have topics. Crawl more first.")
        self._vocabulary = np.sort(ids[usable[np.argsort(-spread[usable], kind="stable")[:VOCABULARY]]])
        self._words = [spelled[id] for id in self._vocabulary.tolist()]
        self._model = LatentDirichletAllocation(
            count, max_iter=ITERATIONS, max_doc_update_iter=40, mean_change_tol=0.01, random_state=0
        ).fit(self._counts(bags))

    def names(self) -> list[str]:
        """For each topic, words that are both common in it and rare in the others."""
        counts = self._model.components_
        telling = np.argsort(-counts * counts / counts.sum(axis=0), axis=1)[:, :NAME_WORDS]
        return [" ".join(self._words[place] for place in places) for places in telling]

    def similarities(self) -> Floats:
        """The cosine of each pair of topics."""
        directions = unit(self._model.components_.astype(np.float32))
        return directions @ directions.T

    def assign(self, pages: Sequence[Page]) -> list[tuple[int | None, float]]:
        """Each page's likeliest topic and its probability. A page without a known term has none."""
        counts = self._counts(_bags(pages))
        rows = zip(self._model.transform(counts), np.diff(counts.indptr), strict=True)
        return [(int(row.argmax()), float(row.max())) if terms else (None, 0.0) for row, terms in rows]

    def _counts(self, bags: Sequence[Bag]) -> csr_array:
        # A word that a page uses once, it uses often; damped, one long page cannot take a topic for itself.
        return matrix(bags, self._vocabulary).sqrt()


def _bags(pages: Sequence[Page]) -> list[Bag]:
    return [bag(page, _SECTIONS) for page in pages]
