"""The terms that set some pages apart from others."""

from collections.abc import Sequence

import numpy as np

from classifier.codes import Floats, Ids
from classifier.features import Bag, bag, spellings
from classifier.page import Page, Section

WEIGHTS = {Section.TITLE: 3.0, Section.H1: 1.0, Section.BODY: 1.0}
BACKGROUND = 0.002  # added to a term's use elsewhere: higher favours frequent terms over exclusive ones


def page_terms(page: Page) -> Bag:
    if page_terms not in page.memo:
        page.memo[page_terms] = bag(page, WEIGHTS)
    found: Bag = page.memo[page_terms]
    return found


def telling_words(pages: Sequence[Page], others: Sequence[Page], count: int) -> list[tuple[str, float]]:
    """The words that many of the pages use and few of the others do, with weights from 1 down."""
    if not pages:
        return []
    ids = np.unique(np.concatenate([page_terms(page).ids for page in pages]))
    inside, outside = _use(pages, ids), _use(others, ids)
    weights = inside * np.log((inside + BACKGROUND) / (outside + BACKGROUND))
    spelled = spellings(pages)
    best = [(spelled[ids[at]], weights[at]) for at in np.argsort(-weights)[: 5 * count] if weights[at] > 0]
    best = [(word, weight) for word, weight in best if len(word) > 1 and not word.isdigit()][:count]
    return [(word, round(float(weight / best[0][1]), 3)) for word, weight in best]


def _use(pages: Sequence[Page], ids: Ids) -> Floats:
    total = np.zeros(len(ids), np.float32)
    for terms, counts in map(page_terms, pages):
        _, here, there = np.intersect1d(ids, terms, assume_unique=True, return_indices=True)
        total[here] += np.log1p(counts[there]) / np.linalg.norm(np.log1p(counts))
    return total / max(len(pages), 1)
