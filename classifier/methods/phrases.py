"""Nachtnebl's "well-grained" features: Porter stems and their n-grams, weighted by section."""

from collections.abc import Mapping
from zlib import crc32

import numpy as np
import regex
from nltk.stem.porter import PorterStemmer

from classifier.features.codes import Codebook, Ids
from classifier.features.terms import MAX_CHARACTERS, Bag
from classifier.features.text import words
from classifier.features.vocabulary import joined, mix, tally
from classifier.page import Page, Section

LONGEST_PHRASE = 3  # in words; longer ones seldom recur

_PUNCTUATION = regex.compile(r"(?V1)[[\p{P}\n]--['’\-]]+")
_BREAK = "0break0"  # stands for punctuation among the words, and has the id 0
_porter = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM)

STEMS = Codebook(lambda word: (0 if word == _BREAK else crc32(_porter.stem(word).encode()),))


def grams(text: str) -> list[Ids]:
    """The ids of a text's words, then of its pairs, and so on. No phrase runs across punctuation."""
    stems = STEMS.codes(words(_PUNCTUATION.sub(f" {_BREAK} ", text[:MAX_CHARACTERS])))
    phrases, unbroken = stems, stems != 0
    found = [phrases[unbroken]]
    for length in range(1, LONGEST_PHRASE):
        phrases = joined(phrases[:-1], stems[length:])
        unbroken = unbroken[:-1] & (stems[length:] != 0)
        found.append(phrases[unbroken])
    return found


def well_grained(page: Page, weights: Mapping[Section, float]) -> Bag:
    """A page's words and phrases, less the phrases that it has just once, in plain text."""
    used = {section: weight for section, weight in weights.items() if weight}
    sections = [grams(page.sections[section]) for section in used]
    each = list(used.values())
    single = mix([tally(found[0]) for found in sections], each)
    phrases = mix([tally(np.concatenate(found[1:])) for found in sections], each)
    kept = phrases.counts > weights.get(Section.BODY, 0)
    return mix([single, Bag(phrases.ids[kept], phrases.counts[kept])], [1, 1])
