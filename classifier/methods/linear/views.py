"""The ways in which the linear method looks at a page. Each view is normalised and weighted on its own."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from classifier.features.codes import Codebook, Floats, Ids
from classifier.features.terms import Bag, terms, vectors
from classifier.features.text import STOP_WORDS, is_unspaced, words
from classifier.features.vocabulary import NO_IDS, joined
from classifier.page import DEFAULT_WEIGHTS, Page, Section
from classifier.tables import familiarity
from classifier.tables.embedding import Table

MAX_TERMS = 2_000  # of one section; later ones cost time and change next to nothing
OPENING = 300  # characters that say what a page is, as a search result would
INTRODUCTION = 600  # characters that show how it is written
UNSPACED_TEXT = (
    6_000  # characters whose pairs are read, in a script where pairs are the nearest thing to words
)
HALF_LIFE = 30  # the number of terms into the body at which one has half of the first one's extra weight
HEAD_START = 32  # that extra weight, in occurrences
FAINT = 0.3  # the length of a vector in a language that the table does not know, but for some of its letters
UNIT = 0.25  # what one plain occurrence counts; less makes repeats count more nearly in full


class View(IntEnum):
    TEXT = 0  # the terms of all sections, by the user's weights
    TITLE = 1  # and h1, description and keywords
    HEADINGS = 2
    ANCHORS = 3
    PIECES = 4  # of the opening's words, which match across inflections and compounds in any language
    LETTERS = 5  # of the opening, or of all text without spaces; alone and in pairs, with punctuation
    PHRASES = 6  # runs of letters in the introduction, across words
    URL = 7
    URL_SHAPE = 8
    SHAPE = 9  # the opening's capitals, digits and punctuation
    LENGTHS = 10  # of the sections
    STYLE = 11  # function words
    RADICALS = 12  # of the opening's Chinese characters, which hint at their meaning
    BODY_MEANING = 13  # the last three are vectors from the table
    OPENING_MEANING = 14
    TITLE_MEANING = 15


MEANINGS = tuple(View)[View.BODY_MEANING :]
VIEW_MASK = np.uint32(15)  # a feature's id ends in its view

# These tell what kind of page it is, or whose, rather than what it is about.
FORMAL = (View.URL, View.URL_SHAPE, View.SHAPE, View.LENGTHS, View.STYLE)

# Each view's share of the likeness of two pages, until the examples say otherwise.
_SHARES = {
    View.TEXT: 0.6,
    View.TITLE: 0.1,
    View.HEADINGS: 0.1,
    View.ANCHORS: 0.1,
    View.PIECES: 0.4,
    View.LETTERS: 0.5,
    View.PHRASES: 0.3,
    View.URL: 0.15,
    View.URL_SHAPE: 0.05,
    View.SHAPE: 0.07,
    View.LENGTHS: 0.03,
    View.STYLE: 0.04,
    View.RADICALS: 0.15,
    View.BODY_MEANING: 0.5,
    View.OPENING_MEANING: 0.3,
    View.TITLE_MEANING: 0.1,
}
_SECTION_VIEWS = {
    Section.TITLE: View.TITLE,
    Section.H1: View.TITLE,
    Section.DESCRIPTION: View.TITLE,
    Section.KEYWORDS: View.TITLE,
    Section.HEADINGS: View.HEADINGS,
    Section.ANCHORS: View.ANCHORS,
}
_FOLLOWERS = {
    Section.TITLE: (View.TITLE, View.TITLE_MEANING),
    Section.HEADINGS: (View.HEADINGS,),
    Section.ANCHORS: (View.ANCHORS,),
    Section.URL: (View.URL, View.URL_SHAPE),
    Section.BODY: (View.BODY_MEANING, View.PHRASES),
}

_EARLINESS = (1 + HEAD_START / (1 + np.arange(MAX_TERMS) / HALF_LIFE)).astype(np.float32)


class _Shapes(dict[int, str]):
    """A table for `str.translate` that makes all digits alike, and all letters but for their case."""

    def __missing__(self, code: int) -> str:
        it = chr(code)
        shape = "A" if it.isupper() else "a" if it.islower() else "x" if it.isalpha() else it
        return self.setdefault(code, "0" if it.isdigit() else shape)


def _pieces(word: str) -> list[int]:
    marked = f"<{word}>"
    return [crc32(marked[start : start + 4].encode()) for start in range(max(len(marked) - 3, 1))]


_SHAPES = _Shapes()
_FUNCTION_IDS = {word: crc32(word.encode()) for word in STOP_WORDS}
PIECES = Codebook(_pieces)


def usual_shares(weights: Mapping[Section, float]) -> Floats:
    """The views' shares, moved as far as the user has moved their sections' weights."""
    shares = np.array([_SHARES[view] for view in View], np.float32)
    for section, views in _FOLLOWERS.items():
        shares[list(views)] *= weights.get(section, 0) / DEFAULT_WEIGHTS[section]
    shares *= sum(_SHARES.values()) / shares.sum()  # so that large weights do not undo the regularisation
    return shares


def heeded(page: Page, weights: Mapping[Section, float]) -> Page:
    """The page without the sections whose weight is zero."""
    ignored = {section: "" for section in Section if not weights.get(section) and page.sections[section]}
    return Page(page.url, {**page.sections, **ignored}) if ignored else page


def tagged(ids: Ids, views: View | Ids) -> Ids:
    mixed = ids * np.uint32(0x85EBCA6B)
    features: Ids = (mixed ^ (mixed >> np.uint32(16))) & ~VIEW_MASK | np.uint32(views)
    return features


def features(page: Page, weights: Mapping[Section, float]) -> Bag:
    """The counted features of all the sparse views together."""
    if (key := ("views", *weights.values())) not in page.memo:
        page.memo[key] = _count(page, weights)
    counted: Bag = page.memo[key]
    return counted


def _count(page: Page, weights: Mapping[Section, float]) -> Bag:
    views, parts, each = zip(*_occurrences(page, weights), strict=True)
    sizes = [len(part) for part in parts]
    counts = np.repeat(np.array(each, np.float32), sizes)
    counts[: sizes[0]] *= _EARLINESS[: sizes[0]]
    ids = tagged(np.concatenate(parts), np.repeat(np.array(views, np.uint32), sizes))
    # Sorting each id and its count as one number is several times faster than sorting by index.
    pairs = np.sort(ids.astype(np.uint64) << np.uint64(32) | counts.view(np.uint32))
    ids = (pairs >> np.uint64(32)).astype(np.uint32)
    starts = np.flatnonzero(_changes(ids))
    return Bag(ids[starts], np.add.reduceat(pairs.astype(np.uint32).view(np.float32), starts))


def _occurrences(page: Page, weights: Mapping[Section, float]) -> Iterator[tuple[View, Ids, float]]:
    """The ids that each view sees, and what one counts. The body's terms come first."""
    yield View.TEXT, terms(page, Section.BODY)[:MAX_TERMS], UNIT * weights.get(Section.BODY, 0)
    for section, weight in weights.items():
        if section not in (Section.BODY, Section.URL) and page.sections[section]:
            ids = terms(page, section)[:MAX_TERMS]
            yield View.TEXT, ids, UNIT * weight
            if section in _SECTION_VIEWS:
                yield _SECTION_VIEWS[section], ids, 1
    introduction = _opening(page, INTRODUCTION)
    opening = introduction[:OPENING]
    yield View.PIECES, PIECES.codes(words(opening)), 1
    lettered = _opening(page, UNSPACED_TEXT) if is_unspaced(opening) else opening
    yield View.LETTERS, _runs(_codes(lettered.lower()), 1, 2), 1
    yield View.PHRASES, _runs(_zeroed(_codes(introduction.lower())), 5, 5), 1
    yield View.SHAPE, _runs(_shape(opening), 1, 4), 1
    yield View.STYLE, np.array([*filter(None, map(_FUNCTION_IDS.get, words(introduction)))], np.uint32), 1
    yield View.RADICALS, _radicals(opening), 1
    yield View.LENGTHS, _lengths(page), 1
    if page.host and (path := page.sections[Section.URL].partition("/")[1:]) != ("", ""):
        steps = "".join(path)[:OPENING].lower()
        yield View.URL, _runs(_zeroed(_codes(steps)), 2, 5), 1
        yield View.URL_SHAPE, _path_shape(steps), 1


def meanings(pages: Sequence[Page], table: Table | None) -> Floats:
    """For each page and each of `MEANINGS` a vector, which is short if the table cannot read the page."""
    if table is None:
        return np.zeros((len(pages), len(MEANINGS), 0), np.float32)
    key = "meanings", table
    if new := [page for page in pages if key not in page.memo]:
        openings = [_opening(page, OPENING) for page in new]
        bodies = np.stack([vectors(page, table)[0] for page in new])
        found = np.stack([bodies, table.embed(openings), table.embed(page.title for page in new)], axis=1)
        for page, opening, its in zip(new, openings, found, strict=True):
            page.memo[key] = its * max(familiarity(opening, table), FAINT)
    return np.stack([page.memo[key] for page in pages])


def _opening(page: Page, length: int) -> str:
    parts = page.title, page.sections[Section.DESCRIPTION][:length], page.sections[Section.BODY][:length]
    return unicodedata.normalize("NFC", "\n".join(filter(None, parts))[:length])


def _codes(text: str) -> Ids:
    """A text's characters, with a space at either end."""
    return np.frombuffer(f" {text} ".encode("utf-32-le", "ignore"), np.uint32) if text else NO_IDS


def _zeroed(codes: Ids) -> Ids:
    """With every digit a zero, so that one year or course number is like another."""
    return np.where(codes - np.uint32(ord("0")) < 10, np.uint32(ord("0")), codes)


def _runs(codes: Ids, shortest: int, longest: int) -> Ids:
    """The ids of the characters' n-grams."""
    runs = [codes]
    for length in range(1, longest):
        runs.append(joined(runs[-1][:-1], codes[length:]))
    return np.concatenate(runs[shortest - 1 :])


def _radicals(text: str) -> Ids:
    """Unicode sorts Chinese characters by radical, so neighbours stand in for it."""
    return (
        NO_IDS
        if text.isascii()
        else np.array([ord(it) // 64 for it in text if "一" <= it <= "鿿"], np.uint32)
    )


def _shape(text: str) -> Ids:
    """Such as `Aa a 0-0.` for "Founded in 1887-89."."""
    codes = _codes(text.translate(_SHAPES))
    return codes[_changes(codes)]


def _changes(ids: Ids) -> NDArray[np.bool_]:
    """Where an id is not the one before it."""
    return np.concatenate([ids[:1] == ids[:1], ids[1:] != ids[:-1]])


def _path_shape(path: str) -> Ids:
    shape = _shape(path).tobytes().decode("utf-32-le")
    steps = shape.split("/")
    last = path.rpartition("/")[2]
    facts = [
        f"={shape}",
        f"name {last}",
        f"last {steps[-1]}",
        f"depth {len(steps)}",
        f"{len(steps)}:{steps[-1]}",
    ]
    return _hashed([*facts, *(f"{place} {step}" for place, step in enumerate(steps) if place)])


def _lengths(page: Page) -> Ids:
    """The size of each section in characters and in blocks, to within a factor of two and of four."""
    if not page.sections[Section.BODY]:
        return NO_IDS
    sizes = [size for text in page.sections.values() for size in (len(text), text.count("\n"))][:16]
    bits = [size.bit_length() for size in sizes]
    return np.array(
        [place << 8 | it for place, it in enumerate([*bits, *(it // 2 for it in bits)])], np.uint32
    )


def _hashed(facts: Sequence[str]) -> Ids:
    return np.array([crc32(fact.encode(errors="ignore")) for fact in facts], np.uint32)
