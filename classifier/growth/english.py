"""What makes an English phrase a heading: it ends in a noun, which is plural if it can be counted.

The words are looked up in LemmInflect's dictionary, which comes from the NIH's SPECIALIST Lexicon.
"""

from collections import Counter
from functools import lru_cache

DOUBTFUL = 0.4  # how much a word counts as a noun that the dictionary lacks, as "rugby" and "against" are
PLURAL_SHARE = 0.1  # of the uses of a word such as "game", from which the pages mean a kind of thing by it
THE = 0.02  # the least share of "the" among the words of English prose

# Too useful in telling texts apart to be stop words, but the name of nothing.
VAGUE = "one two three first second last new many several various well known born use time year way part page"


def is_english(counts: Counter[str]) -> bool:
    return counts["the"] > THE * counts.total()


def nounness(phrase: str) -> float:
    """1 for a noun phrase, and 0 for a piece of a sentence, as "eclipse occurs" or "import Column" is."""
    *before, last = phrase.split()
    if before and (before[0].endswith(("ly", "est")) and "NOUN" not in _parts_of_speech(before[0])):
        return 0
    if before and (before[0] in VAGUE.split() or len(last) == 1 or before[0].islower() > last.islower()):
        return 0
    parts = _parts_of_speech(last.rpartition("-")[2])
    if not last.islower() or "NOUN" in parts:
        return 1
    return DOUBTFUL if not parts or (last.endswith("ing") and len(before) < 2) else 0


def plural(phrase: str, counts: Counter[str], prose: str) -> str | None:
    """The phrase in the plural, if it is a kind of thing to pages with these words and this prose."""
    from lemminflect import getAllInflections

    start, space, last = phrase.rpartition(" ")
    if last not in (singulars := _parts_of_speech(last).get("NOUN", (last,))) and singulars:
        return phrase
    forms = getAllInflections(last, "NOUN").get("NNS", ())
    form: str = next((it for it in forms if it != last), "")
    if not last.islower() and start:  # there are Prime Ministers and kingdoms, but no United Kingdoms
        is_kind = prose.count(start + space + form) > 1
    else:
        is_used = counts[form.lower()] >= max(PLURAL_SHARE * counts[last.lower()], 2)
        is_kind = is_used or (last.islower() and last not in forms)
    return start + space + form if form and is_kind else None


@lru_cache(maxsize=10_000)
def _parts_of_speech(word: str) -> dict[str, tuple[str, ...]]:
    """Each with the word's dictionary forms."""
    from lemminflect import getAllLemmas

    return dict(getAllLemmas(word))
