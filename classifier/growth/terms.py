"""Which pages use which terms, and the terms that set some pages apart from others."""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.features.codes import Floats, Ids, Rows
from classifier.features.terms import TERMS, Bag, summed
from classifier.features.text import words
from classifier.growth.content import Content, own_content
from classifier.page import Page

READ_TERMS = 600  # of a page's text
TITLE, HEADING = 8, 3  # what a term counts there. One at the start of the text counts as in the title
HALF_LIFE = 30  # terms into the text at which one counts half
HOST_PAGES = 8  # from one host, before what they all share is taken for its template
NEARLY_ALL = 0.9
RARE = 0.01  # added to a term's share of pages: higher favours widespread terms over exclusive ones


class KeyTerm(NamedTuple):
    id: int
    weight: float
    inside: float  # the share of the pages in question that use it
    outside: float  # and of the others


@dataclass(frozen=True)
class Usage:
    """Term counts, with a row for each page."""

    contents: list[Content]
    ids: Ids  # the term in each column
    counts: csr_array
    own_share: Floats  # of each page's terms: those that were not its host's template

    @classmethod
    def of(cls, pages: Sequence[Page]) -> Self:
        contents = own_content(pages)
        bags = list(map(_bag, pages, contents))
        ids, columns = np.unique(np.concatenate([ids for ids, _ in bags]), return_inverse=True)
        values = np.concatenate([counts for _, counts in bags]).astype(np.float32)
        offsets = np.cumsum([0, *(len(ids) for ids, _ in bags)])
        counts = csr_array((values, columns, offsets), (len(pages), len(ids)))
        whole = counts.sum(axis=1)
        _subtract_templates(counts, [content.host for content in contents])
        return cls(contents, ids, counts, counts.sum(axis=1) / np.maximum(whole, 1))

    def spread(self, rows: Rows) -> NDArray[np.intp]:
        """How many of these pages use each term."""
        return np.bincount(self.counts[rows].indices, minlength=len(self.ids))

    def key_terms(self, rows: Rows, others: Floats, count: int) -> list[KeyTerm]:
        """The terms that these pages dwell on, given the share of other pages that use each."""
        part = self.counts[rows]
        used, columns, spread = np.unique(part.indices, return_inverse=True, return_counts=True)
        inside, outside = spread / len(rows), others[used]
        weights = np.bincount(columns, np.log1p(part.data)) * np.log((inside + RARE) / (outside + RARE))
        return [
            KeyTerm(int(self.ids[used[at]]), float(weights[at] / weights.max()), inside[at], outside[at])
            for at in np.argsort(-weights, kind="stable")[:count]
            if weights[at] > 0
        ]


def spelled(key_terms: Sequence[KeyTerm], counts: Counter[str]) -> list[tuple[str, float]]:
    """Terms as they are most often written, with their weights, but no numbers or single characters."""
    spelling = {term_id(word): word for word, _ in reversed(counts.most_common())}
    found = [(spelling.get(term.id, ""), round(term.weight, 3)) for term in key_terms]
    return [(word, weight) for word, weight in found if len(word) > 1 and not word[0].isdigit()]


def vocabulary(contents: Sequence[Content]) -> Counter[str]:
    return Counter(words("\n".join(f"{it.title}\n{it.text}" for it in contents)))


def term_id(word: str) -> int:
    """The term for a lower-case word, or 0 for a stop word."""
    return int.from_bytes(TERMS[word], sys.byteorder)


def telling_words(groups: Sequence[Sequence[Page]], count: int) -> list[list[tuple[str, float]]]:
    """For each group, the words that many of its pages use and few others do, with weights of at most 1."""
    if not (pages := [page for group in groups for page in group]):
        return [[] for _ in groups]
    usage, rows = Usage.of(pages), np.arange(len(pages))
    everywhere, found = usage.spread(rows), []
    for inside in np.split(rows, np.cumsum(list(map(len, groups)))[:-1]):
        shares = ((everywhere - usage.spread(inside)) / max(len(pages) - len(inside), 1)).astype(np.float32)
        key_terms = usage.key_terms(inside, shares, 3 * count) if len(inside) else []
        found.append(spelled(key_terms, vocabulary([usage.contents[row] for row in inside]))[:count])
    return found


def _bag(page: Page, content: Content) -> Bag:
    key = _bag, hash(content)
    if key not in page.memo:
        title, outline, text = (
            TERMS.codes(words(it)) for it in (content.title, content.outline, content.whole)
        )
        early = TITLE / (1 + np.arange(min(len(text), READ_TERMS)) / HALF_LIFE)
        weights = np.concatenate([np.full(len(title), TITLE), np.full(len(outline), HEADING), early])
        page.memo[key] = summed(np.concatenate([title, outline, text[:READ_TERMS]]), weights)
    bag: Bag = page.memo[key]
    return bag


def _subtract_templates(counts: csr_array, hosts: Sequence[str]) -> None:
    """Take from each page the counts that nearly all pages of its host have.

    A template's words come equally often on every page, even in lines that differ by a date or a name.
    The subject of a whole site comes more often on some pages than on others, and so survives.
    """
    by_host = defaultdict(list)
    for row, host in enumerate(hosts):
        by_host[host].append(row)
    for host, rows in by_host.items():
        if host and len(rows) >= HOST_PAGES:
            part = counts[rows]
            (shared,) = np.nonzero(np.bincount(part.indices) >= NEARLY_ALL * len(rows))
            floor = np.zeros(counts.shape[1], np.float32)
            floor[shared] = np.quantile(part[:, shared].toarray(), 0.25, axis=0, method="lower")
            cells = np.concatenate([np.arange(*counts.indptr[row : row + 2]) for row in rows])
            counts.data[cells] = np.maximum(counts.data[cells] - floor[counts.indices[cells]], 0)
    counts.eliminate_zeros()
