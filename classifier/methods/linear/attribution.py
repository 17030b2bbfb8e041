"""Sharing out a page's score among its words, to show people what decided it."""

from collections import Counter

import numpy as np

from classifier.features.codes import Floats
from classifier.features.terms import Bag, section_words, terms
from classifier.features.vocabulary import by_word, look_up
from classifier.methods.linear.views import PIECES, View, meanings, tagged
from classifier.page import Page, Section
from classifier.tables.embedding import Table

_WORDY = (View.TEXT, View.TITLE, View.HEADINGS, View.ANCHORS)


def features_by_word(page: Page, gains: Bag) -> dict[str, float]:
    """For each word of the page, the gains of its term and of its pieces."""
    ids = np.unique(np.concatenate([terms(page, section) for section in Section if section != Section.URL]))
    by_term = np.sum([look_up(gains, tagged(ids, view)) for view in _WORDY], axis=0)
    return {
        word: gain + float(look_up(gains, tagged(PIECES.codes([word]), View.PIECES)).sum())
        for word, gain in by_word(page, ids, by_term).items()
    }


def meaning_by_word(page: Page, table: Table | None, direction: Floats) -> dict[str, float]:
    """Roughly each word's part in how far the page's vector points in a direction."""
    counts = Counter(section_words(page, Section.BODY) or section_words(page, Section.TITLE))
    if table is None or not counts:
        return {}
    parts = table.embed(counts) * np.array([*counts.values()], np.float32)[:, None] ** 0.75
    scale = np.linalg.norm(meanings([page], table)[0, 0]) / (np.linalg.norm(parts.sum(axis=0)) + 1e-9)
    return dict(zip(counts, (scale * parts @ direction).tolist(), strict=True))
