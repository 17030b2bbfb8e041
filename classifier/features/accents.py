"""Text as people type it into a search box: in lower case, and without accents."""

import re
import unicodedata

# Letters that Unicode does not take apart, and one that it should not.
SPELLINGS = dict(zip("łđðøıħßæœþς", [*"lddoih", "ss", "ae", "oe", "th", "σ"], strict=True)) | {"и\u0306": "й"}
ACCENTS = "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u0652\xad]"  # with vowel points

_FOLDED = re.compile("|".join([*SPELLINGS, ACCENTS]))


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    plain = _FOLDED.sub(lambda it: SPELLINGS.get(it[0], ""), unicodedata.normalize("NFKD", text).lower())
    return unicodedata.normalize("NFC", plain)
