"""The phrases with which some pages open, and how each behaves in their text."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from classifier.features.text import letters, stretches
from classifier.growth.content import Content
from classifier.growth.terms import term_id

OPENING = 800  # characters of each body that are searched
DEFINITION = 250  # the first of them, where a page says what kind of thing it is about
PROMINENCE = 0.3, 0.9, 1.3  # of a phrase further on, in that definition, and in the title
MAX_WORDS = 3
MAX_CHARACTERS = 8  # in a script without spaces

Key = tuple[int, ...]  # the terms of a phrase, which its inflections share


@dataclass
class Phrase:
    spaced: bool
    pages: dict[int, float] = field(default_factory=dict)  # how prominently each page uses it
    spellings: Counter[str] = field(default_factory=Counter)
    before: Counter[str] = field(default_factory=Counter)  # the word next to it; "" for none
    after: Counter[str] = field(default_factory=Counter)


class _Use(NamedTuple):
    key: Key
    spaced: bool
    text: str
    before: str
    after: str


def collect(pages: Sequence[Content], wanted: Set[int]) -> dict[Key, Phrase]:
    """The phrases that hold one of the wanted terms. None crosses punctuation or a stop word."""
    phrases: dict[Key, Phrase] = {}
    for number, page in enumerate(pages):
        body = page.text
        cut = body.find(" ", DEFINITION) if " " in body[DEFINITION : DEFINITION + 40] else DEFINITION
        texts = body[cut:OPENING], body[:cut], page.title[:DEFINITION]
        for text, prominence in zip(texts, PROMINENCE, strict=True):
            for use in _uses(text, wanted):
                phrase = phrases.get(use.key) or phrases.setdefault(use.key, Phrase(use.spaced))
                phrase.pages[number] = prominence
                phrase.spellings[use.text] += 1
                phrase.before[use.before] += 1
                phrase.after[use.after] += 1
    return phrases


def _uses(text: str, wanted: Set[int]) -> Iterator[_Use]:
    for stretch, is_spaced in stretches(text):
        yield from (_spaced if is_spaced else _unspaced)(stretch, wanted)


def _spaced(stretch: str, wanted: Set[int]) -> Iterator[_Use]:
    written = stretch.replace("-", "- ").split()
    ids = list(map(_term, written))
    if wanted.isdisjoint(ids):
        return
    around = [*map(str.lower, written), ""]
    for start, end in _spans([id in wanted for id in ids], MAX_WORDS):
        key = tuple(ids[start:end])
        if all(key):
            text = " ".join(written[start:end]).replace("- ", "-").rstrip("-")
            yield _Use(key, True, text, around[start - 1], around[end])


def _unspaced(stretch: str, wanted: Set[int]) -> Iterator[_Use]:
    characters = letters(stretch)
    pairs = [_term(stretch[at : at + 2]) for at in range(len(stretch) - 1)]
    offsets, around = [0, *accumulate(map(len, characters))], [*characters, ""]
    hits = [any(id in wanted for id in pairs[a:b]) for a, b in pairwise(offsets)]
    for start, end in _spans(hits, MAX_CHARACTERS):
        if key := tuple(pairs[offsets[start] : offsets[end] - 1]):
            yield _Use(key, False, "".join(characters[start:end]), around[start - 1], around[end])


def _spans(hits: Sequence[bool], longest: int) -> list[tuple[int, int]]:
    """Every stretch of at most this length that covers a hit."""
    return sorted({
        (start, end)
        for at, hit in enumerate(hits)
        if hit
        for start in range(max(at - longest + 1, 0), at + 1)
        for end in range(at + 1, min(start + longest, len(hits)) + 1)
    })  # fmt: skip


@lru_cache(maxsize=20_000)
def _term(word: str) -> int:
    """A word's term, or 0 for what no name holds: stop words, numbers and identifiers."""
    return 0 if word[0].isdigit() or "_" in word else term_id(word.lower().rstrip("-"))
