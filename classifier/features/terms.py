"""A page's words, terms and vectors, each computed once for whoever asks first."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from classifier.features.codes import Codebook, Floats, Ids
from classifier.features.text import stem, words
from classifier.page import Page, Section
from classifier.tables.embedding import Table

MAX_CHARACTERS = 30_000  # of one section; the rest of a book says nothing new about its topic
HEAD = (Section.TITLE, Section.H1, Section.DESCRIPTION, Section.KEYWORDS, Section.FIRST_PARAGRAPH)

# A term's id is a hash of its stem, so ids agree between processes and need no shared vocabulary.
TERMS = Codebook(lambda word: (crc32(stem(word).encode()),))


class Bag(NamedTuple):
    ids: Ids  # sorted and distinct
    counts: Floats


def section_words(page: Page, section: Section) -> list[str]:
    return words(page.sections[section][:MAX_CHARACTERS])


def terms(page: Page, section: Section) -> Ids:
    """The ids of a section's terms, in the order of the text and without stop words."""
    if section not in page.memo:
        page.memo[section] = TERMS.codes(section_words(page, section))
    ids: Ids = page.memo[section]
    return ids


def bag(page: Page, weights: Mapping[Section, float]) -> Bag:
    """The terms of some sections together; each occurrence counts its section's weight."""
    parts = [terms(page, section) for section in weights]
    return summed(np.concatenate(parts), np.repeat(list(weights.values()), [len(part) for part in parts]))


def summed(ids: Ids, values: ArrayLike) -> Bag:
    """Each id once, with the sum of its values."""
    distinct, places = np.unique(ids, return_inverse=True)
    return Bag(distinct, np.bincount(places, values, len(distinct)).astype(np.float32))


def vectors(page: Page, table: Table) -> Floats:
    """Two unit vectors: the meaning of the page's body, and of its head (title, meta and lead)."""
    if table not in page.memo:
        body = section_words(page, Section.BODY)
        page.memo.setdefault(Section.BODY, TERMS.codes(body))
        head = [word for section in HEAD for word in section_words(page, section)]
        page.memo[table] = np.stack([table.embed_words(body or head), table.embed_words(head or body)])
    pair: Floats = page.memo[table]
    return pair


def spellings(pages: Iterable[Page], codebook: Codebook = TERMS) -> dict[int, str]:
    """The commonest way in which these pages write each term, for showing terms to people."""
    counts = Counter(word for page in pages for section in Section for word in section_words(page, section))
    return {int(id): word for word, _ in reversed(counts.most_common()) for id in codebook.codes([word])}
