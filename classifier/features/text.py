"""Words and terms, in any script."""

import unicodedata
from functools import lru_cache

import regex
import Stemmer

from classifier.features.stop_words import STOP_WORDS as STOP_WORDS

MAX_WORD_LENGTH = 40  # longer runs are hashes and encoded data

_ASCII_BREAKS = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]"
_RUN = regex.compile(rf"(?V1)({_UNSPACED}+)|({_LETTER}+)")
_STRETCH = regex.compile(rf"(?V1)({_UNSPACED}+)|([{_LETTER}_]+(?:[ -][{_LETTER}_]+)*)")
_UNSPACED_LETTER = regex.compile(_UNSPACED)
_PARTICLE = regex.compile(r"\p{Hiragana}{1,2}")
_english = Stemmer.Stemmer("english", 0)

# Letters that keyboards and typographers exchange freely, and marks that most writers leave out.
_VARIANTS = str.maketrans("يكё", "یکе", "\u0301\u0640\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652")

# A word is stemmed by what its own letters show, so that pages may mix languages. The first match wins.
_SIGNS = {
    "russian": r"\p{Cyrillic}",
    "arabic": "^ال|[ةأإى]",
    "persian": r"\p{Arabic}",
    "greek": r"\p{Greek}",
    "hindi": r"\p{Devanagari}",
    "polish": "[ąćęłńśźż]",
    "czech": "[čďěňřšťůýž]",
    "german": "[äöüß]",
}
_STEMMERS = [(regex.compile(sign), Stemmer.Stemmer(language, 0)) for language, sign in _SIGNS.items()]


def words(text: str) -> list[str]:
    """The lower-case words of a text, in order. Scripts without spaces give characters and their pairs."""
    # Splitting on ASCII punctuation as bytes is several times faster than any regular expression.
    chunks = text.lower().encode(errors="ignore").translate(_ASCII_BREAKS).decode().split()
    if text.isascii():
        return chunks
    found: list[str] = []
    for chunk in chunks:
        if chunk.isascii():
            found.append(chunk)
        else:
            found += _split(chunk)
    return found


@lru_cache(maxsize=20_000)
def _split(chunk: str) -> list[str]:
    found: list[str] = []
    for unspaced, spaced in _RUN.findall(unicodedata.normalize("NFKC", chunk)):
        found += [spaced] if spaced else [*unspaced, *map(str.__add__, unspaced, unspaced[1:])]
    return found


def stretches(text: str) -> list[tuple[str, bool]]:
    """The runs of words that no punctuation breaks, as written, and whether their script has spaces."""
    found = _STRETCH.findall(unicodedata.normalize("NFKC", text))
    return [(unspaced or spaced, bool(spaced)) for unspaced, spaced in found]


def letters(text: str) -> list[str]:
    """Each with its combining marks."""
    return list(regex.findall(r"\X", text))


def is_unspaced(text: str) -> bool:
    """Whether a text is largely in a script that puts no spaces between words."""
    return not text.isascii() and len(_UNSPACED_LETTER.findall(text)) > len(text) / 4


def is_noise(word: str) -> bool:
    if word in STOP_WORDS or len(word) > MAX_WORD_LENGTH:
        return True
    return not word.isascii() and (word.translate(_VARIANTS) in STOP_WORDS or bool(_PARTICLE.fullmatch(word)))


def stem(word: str) -> str:
    """The term that stands for a word and its inflections."""
    if word.isascii():
        return str(_english.stemWord(word))
    word = word.translate(_VARIANTS)
    stemmer = next((stemmer for sign, stemmer in _STEMMERS if sign.search(word)), _english)
    return str(stemmer.stemWord(word))
