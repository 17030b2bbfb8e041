"""A first impression that needs no crawled pages: is this nearer to the topic, or to some other subject?"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from classifier.codes import Floats, unit
from classifier.embedding import Table
from classifier.features import vectors
from classifier.page import Page
from classifier.relevance.general_topics import general_pages

NEAR = 0.6  # a general topic this close, next to the closest, is part of the user's
CLOSEST = 0.9  # the same, for each subject on its own
UNDER = 0.45  # and one this close to a whole category lies under it
SAME = 0.7  # the cosine from which a general topic is a subject by another name, not a broader one
CLEARANCE = 0.22  # by which a subject's own examples must beat a broader topic, if it is to be a rival
# Any page is nearer to other pages than to a list of words, so a subject with examples has to win by more.
EXAMPLES_MARGIN = 0.12
WHOLE_MARGIN = 0.04


@dataclass(frozen=True, slots=True)
class Subject:
    """A category as the user describes it."""

    name: Page
    examples: list[Page]
    is_whole: bool = False  # on topic beyond its examples, because it has several children


@dataclass(frozen=True, slots=True)
class Impression:
    subjects: Floats  # a row each
    margins: Floats
    wholes: Floats  # rows for what lies under the categories that are on topic as a whole
    rivals: Floats  # the general topics that are not the user's

    @classmethod
    def of(cls, subjects: list[Subject], table: Table) -> tuple[Self, NDArray[np.bool_]]:
        """The impression, and which of the general topics have no part in the user's."""
        general = _meanings(general_pages(), table)
        names = _meanings([subject.name for subject in subjects], table)
        shown = np.stack([_meanings(subject.examples, table).sum(axis=0) for subject in subjects])
        centres = unit(names + unit(shown))
        # What all subjects share says nothing of which are akin.
        closeness = centres @ unit(general - general.mean(axis=0)).T
        overall = closeness.mean(axis=0)
        is_closest = closeness >= CLOSEST * closeness.max(axis=1, keepdims=True)
        is_foreign = ~is_closest.any(axis=0) & (overall <= NEAR * overall.max())
        # A name that means nothing to the table cannot say what else lies under it.
        is_whole = np.array([subject.is_whole for subject in subjects]) & names.any(axis=1)
        under = closeness[is_whole] > UNDER * closeness[is_whole].max(axis=1, keepdims=True)
        is_foreign &= ~under.any(axis=0)
        # Animals are no foil for Birds, but a page that is nearer to Animals is not about birds.
        has_examples = np.array([bool(subject.examples) for subject in subjects])
        is_same = (names @ general.T >= SAME) | (is_closest & ~has_examples[:, None])
        own_fit = (unit(shown) * centres).sum(axis=1, keepdims=True)
        is_same |= has_examples[:, None] & (unit(shown) @ general.T > own_fit - CLEARANCE)
        is_rival = is_foreign | ~(under.any(axis=0) | is_same.any(axis=0))
        kinds = general[under.any(axis=0) & is_closest.any(axis=0)]  # Animals, for Birds under Biology
        wholes = np.concatenate([unit(names[is_whole] + unit(under @ general)), kinds])
        margins = has_examples * np.float32(EXAMPLES_MARGIN)
        return cls(centres, margins, wholes, general[is_rival]), is_foreign

    def leads(self, page: Page, table: Table) -> tuple[float, float]:
        """By how much the best subject, and the best whole category, beat the best rival."""
        meaning = unit(vectors(page, table).sum(axis=0))
        rival = (self.rivals @ meaning).max(initial=0)
        subject = (self.subjects @ meaning - self.margins).max()
        return float(subject - rival), float((self.wholes @ meaning).max(initial=-1) - rival - WHOLE_MARGIN)


def _meanings(pages: list[Page], table: Table) -> Floats:
    rows = np.array([vectors(page, table) for page in pages], np.float32)
    return unit(rows.reshape(len(pages), 2, table.dimensions).sum(axis=1))
