"""Short readable names for groups of pages, taken from their own words."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from classifier.features.terms import TERMS
from classifier.features.text import is_noise, words
from classifier.growth.content import Content
from classifier.growth.phrases import DEFINITION, Key, Phrase, collect
from classifier.growth.terms import KeyTerm, Usage, vocabulary
from classifier.page import Page
from classifier.tables.embedding import Table

PAGES_READ = 20  # of a group; more give a steadier name, slowly
KEY_TERMS = 24  # a name holds one of this many best terms
SHORTLIST = 30
LENGTH_BONUS = 2.0  # for a phrase over a single word, which more pages will always have
PLURAL_BONUS = 1.5  # what pages also speak of in the plural is a kind of thing, as categories are
PLURAL_SHARE = 0.1  # of a word's uses, for that
NOT_A_NOUN = 0.3  # what is left of the score of a phrase that ends like an English adjective or verb
NARROW = 0.55  # a name that a smaller share of the pages use is joined with others, which cover more
MOST_JOINED = 3
MAX_LENGTH = 30
ACRONYM = 5  # letters at most
UNNAMED = "Pages"

_ARTICLES = ("a", "an", "the")
_SUBJECTS = ("it", "they", "you", "we", "which", "that", "who", "can", "may", "will", "also")
_CLAUSE = re.compile(r"[\u4e00-\u9fff]{5}|[\u3041-\u3096]")  # five Han characters, or Japanese grammar
_LIST = re.compile(r"[,&]| and ")
_MODIFIER_ENDINGS = ("ed", "ly", "ical", "onal", "ese", "ish", "ous", "ive", "able", "est")
# Too useful in telling texts apart to be stop words, but the name of nothing.
_VAGUE = "one two three first last new many several various well known born use time year way part page"


class _Name(NamedTuple):
    score: float
    key: Key
    text: str
    pages: Mapping[int, float]
    plural: bool


def name_topic(pages: Sequence[Page], table: Table | None = None) -> str:
    """A name for what these pages are about, when there are no others to contrast them with."""
    if not pages:
        return UNNAMED
    usage = Usage.of(pages[:PAGES_READ])
    rows = np.arange(len(usage.contents))
    key_terms = usage.key_terms(rows, np.zeros(len(usage.ids), np.float32), 3 * KEY_TERMS)
    # With nothing to compare with, a term is the subject if it is in titles and much repeated.
    titled = {id for content in usage.contents for id in name_terms(content.title)}
    stress = {term.id: term.weight**0.5 * (1 if term.id in titled else 0.7) for term in key_terms}
    found = names(usage.contents, vocabulary(usage.contents), key_terms, lambda id: stress.get(id, 0), table)
    return found[0] if found else UNNAMED


def names(
    pages: Sequence[Content],
    counts: Counter[str],
    key_terms: Sequence[KeyTerm],
    telling: Callable[[int], float],
    table: Table | None = None,
) -> list[str]:
    """Names for pages with these word counts, best first. `telling` is how far a term is theirs alone."""
    phrases = collect(pages, {term.id for term in key_terms} - name_terms(_VAGUE))
    least = 2 if len(pages) > 2 else 1
    found = (_candidate(key, it, telling, counts) for key, it in phrases.items() if len(it.pages) >= least)
    shortlist = sorted((it for it in found if it.score and 1 < len(it.text) <= MAX_LENGTH), reverse=True)
    shortlist = shortlist[:SHORTLIST]
    if table and shortlist:
        shortlist = _by_meaning(shortlist, pages, table)
    return [_capitalised(_completed(it, shortlist, len(pages))) for it in shortlist[:3]]


def name_terms(name: str) -> frozenset[int]:
    """What two spellings of one name have in common."""
    return frozenset(TERMS.codes(words(name)).tolist())


def restates(name: str, parent: str) -> bool:
    """Whether a child's name adds nothing, as Elements under Chemical elements. An item of a list does."""
    return name_terms(name) <= name_terms(parent) and not _LIST.search(parent)


def _candidate(key: Key, phrase: Phrase, telling: Callable[[int], float], counts: Counter[str]) -> _Name:
    each, text = [telling(id) for id in key], _spelling(phrase)
    # An edge word that all pages use is a function word, in a language for which there is no stop list.
    score = sum(phrase.pages.values()) ** 1.25 * max(each) ** 2 * (0.1 + min(each[0], each[-1])) ** 0.5
    score *= _wholeness(phrase)
    if not phrase.spaced:
        score *= (min(len(key), 3) * phrase.spellings.total() / len(phrase.pages)) ** 0.5
        score *= NOT_A_NOUN if _CLAUSE.search(text) else 1
        return _Name(score, key, text, phrase.pages, False)
    plural = _plural(text, counts)
    score *= LENGTH_BONUS if len(key) > 1 else 1 if text.isupper() else min(len(text) / 4, 1)
    first, last = text.split()[0], text.split()[-1]
    score *= NOT_A_NOUN if first != last and (first.endswith("ly") or len(last) == 1) else 1
    score *= PLURAL_BONUS if plural else NOT_A_NOUN if text.endswith(_MODIFIER_ENDINGS) else 1
    return _Name(score, key, plural or text, phrase.pages, bool(plural))


def _wholeness(phrase: Phrase) -> float:
    """How far a phrase is a noun phrase that stands on its own, from 0 to 1."""
    uses, wholeness = phrase.spellings.total(), 1.0
    before, after = (
        [n for word, n in side.items() if word and not is_noise(word)]
        for side in (phrase.before, phrase.after)
    )
    for counts in (before, after):  # what mostly has the same neighbour is part of a collocation
        wholeness *= 1 - 0.8 * ((max(counts, default=1) - 1) / uses) ** 2
    if phrase.spaced:  # another word follows an adjective, and a verb has a subject or an object
        wholeness *= min((uses - sum(after) + 0.5) / (uses + 1), 0.6)
        as_verb = sum(map(phrase.after.__getitem__, _ARTICLES)) + sum(
            map(phrase.before.__getitem__, _SUBJECTS)
        )
        wholeness *= 1 - min(3 * as_verb / uses, 0.9)
    return wholeness


def _spelling(phrase: Phrase) -> str:
    """The commonest form, with only those capitals that the pages nearly always give it, or as an acronym."""
    ((form, uses),) = Counter(map(str.lower, phrase.spellings.elements())).most_common(1)
    cased = [text for text, count in phrase.spellings.items() if text.lower() == form and count >= uses / 10]
    if len(form) <= ACRONYM and form.upper() in cased and phrase.spellings[form.upper()] >= uses / 3:
        return form.upper()
    return min(cased or [form], key=lambda text: (sum(map(str.isupper, text)), -phrase.spellings[text], text))


def _plural(text: str, counts: Counter[str]) -> str | None:
    """The phrase with its last word in a plural in s, if the pages use both that and the singular."""
    start, space, last = text.rpartition(" ")
    word = last.lower()
    if word.endswith("s") and any(counts[form] for form in (word[:-1], word[:-2], word[:-3] + "y")):
        return text
    if last != word:
        return None  # a proper name
    for form in (word + "s", word + "es", word[:-1] + "ies"):
        if counts[form] >= max(PLURAL_SHARE * counts[word], 2) and name_terms(form) == name_terms(word):
            return start + space + form
    return None


def _by_meaning(candidates: Sequence[_Name], pages: Sequence[Content], table: Table) -> list[_Name]:
    centre = table.embed(f"{page.title} {page.text[: 2 * DEFINITION]}" for page in pages).mean(axis=0)
    fits = np.maximum(table.embed(it.text for it in candidates) @ centre, 0.01).tolist()
    scored = [it._replace(score=it.score * fit**1.5) for it, fit in zip(candidates, fits, strict=True)]
    return sorted(scored, reverse=True)


def _completed(first: _Name, candidates: Sequence[_Name], count: int) -> str:
    """A narrow name joined with like ones that cover other pages, as in "Painters & composers"."""
    texts, covered, used = [first.text], set(first.pages), set(first.key)
    for other in candidates:
        if len(covered) >= NARROW * count or len(texts) == MOST_JOINED:
            break
        added = other.pages.keys() - covered
        alike = other.plural == first.plural and other.score > first.score / 2
        apart = len(added) >= max(len(covered) / 3, len(other.pages) / 2) and used.isdisjoint(other.key)
        if alike and apart and len("".join([*texts, other.text])) <= MAX_LENGTH:
            texts.append(other.text)
            covered |= added
            used.update(other.key)
    return " & ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:] if text.split()[0].islower() else text
