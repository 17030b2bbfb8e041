"""Words and terms, in any script."""

import unicodedata
from functools import lru_cache

import regex
import Stemmer

# Function words only: published stop lists also hold words such as "computer" and "research".
_FUNCTION_WORDS = """
    a about after again all also am an and any are as at be because been before being between both but by
    can could did do does during each for from had has have he her here him his how i if in into is it its
    just may me might more most much must my no nor not of off on once only or other our out over s shall
    she should so some such t than that the their them then there these they this those through to too under
    until up us very was we were what when where which while who whom why will with would you your
"""
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())
MAX_WORD_LENGTH = 40  # longer runs are hashes and encoded data

_ASCII_BREAKS = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_RUN = regex.compile(rf"(?V1)({_UNSPACED}+)|([[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]+)")
_english = Stemmer.Stemmer("english", 0)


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


def is_noise(word: str) -> bool:
    return word in STOP_WORDS or len(word) > MAX_WORD_LENGTH


def stem(word: str) -> str:
    """The term that stands for a word and its inflections."""
    return str(_english.stemWord(word))
