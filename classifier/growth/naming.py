"""Short readable names for groups of pages, taken from their own words."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from classifier.features.terms import TERMS
from classifier.features.text import is_noise, words
from classifier.growth import english
from classifier.growth.content import Content
from classifier.growth.gist import Gist
from classifier.growth.phrases import PROMINENCE, Key, Phrase, collect
from classifier.growth.survey import Survey
from classifier.growth.terms import KeyTerm, Usage, vocabulary
from classifier.page import Page
from classifier.tables.embedding import Table

PAGES_READ = 20  # of a group; more give a steadier name, slowly
KEY_TERMS = 40  # a name holds one of this many best terms
SHORTLIST = 30
LENGTH_BONUS = 2.0  # for a phrase over a single word, which more pages will always have
PLURAL_BONUS = 1.5  # what has a plural is a kind of thing, as categories are
NOT_A_NOUN = 0.3  # what is left of the score of a phrase without spaces that looks like a clause
PROPER = 0.6  # what is left for a proper name, which is more often one member of a group than its subject
RARE = 0.3  # a phrase that a smaller share of a group opens with is about a few of its pages
NARROW = 0.55  # a name that a smaller share of the pages use is joined with another, which covers more
MAX_LENGTH = 30
ACRONYM = 5  # letters at most
UNNAMED = "Pages"

_ARTICLES = ("a", "an", "the")
_SUBJECTS = ("it", "they", "you", "we", "which", "that", "who", "can", "may", "will", "also")
_CLAUSE = re.compile(r"[\u4e00-\u9fff]{5}|[\u3041-\u3096]")  # five Han characters, or Japanese grammar
_LIST = re.compile(r"[,&]| and ")


class _Name(NamedTuple):
    score: float
    key: Key
    text: str
    pages: Mapping[int, float]
    plural: bool = False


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

    def aptness(texts: Sequence[str]) -> list[float]:
        if table is None:
            return [1] * len(texts)
        fits = Gist(usage.contents, table).fits(texts, rows.tolist()).mean(axis=1)
        return [max(fit, 0.01) ** 0.5 for fit in fits.tolist()]

    found = names(
        usage.contents,
        vocabulary(usage.contents),
        key_terms,
        lambda id: stress.get(id, 0),
        aptness,
        must_cover=False,
    )
    return found[0] if found else UNNAMED


def names(
    pages: Sequence[Content],
    counts: Counter[str],
    key_terms: Sequence[KeyTerm],
    telling: Callable[[int], float],
    aptness: Callable[[Sequence[str]], list[float]],
    must_cover: bool = True,
) -> list[str]:
    """Names for pages with these word counts, best first.

    `telling` is how far a term is theirs alone, and `aptness` how well the meaning of each name fits them.
    """
    phrases = collect(pages, {term.id for term in key_terms} - name_terms(english.VAGUE))
    least = 2 if len(pages) > 2 else 1
    found = [_candidate(key, it, telling) for key, it in phrases.items() if len(it.pages) >= least]
    if english.is_english(counts):
        prose = "\n".join(page.text for page in pages)
        found = [_in_english(it, len(pages), counts, prose) for it in found if it.score]
    shortlist = sorted((it for it in found if it.score and 1 < len(it.text) <= MAX_LENGTH), reverse=True)
    if not (shortlist := shortlist[:SHORTLIST]):
        return []
    fits = zip(shortlist, aptness([it.text for it in shortlist]), strict=True)
    scored = (it._replace(score=it.score * len(it.pages) ** 0.5 * fit**3) for it, fit in fits if fit > 0)
    shortlist = sorted(scored, reverse=True)
    best = (_completed(it, shortlist, len(pages)) for it in shortlist[:3])
    used = [name_terms(f"{page.title} {page.text}") for page in pages]
    return [
        _capitalised(" & ".join(it.text for it in parts))
        for parts in best
        if not must_cover or _covers(parts, used)
    ]


def name_terms(name: str) -> frozenset[int]:
    """What two spellings of one name have in common."""
    return frozenset(TERMS.codes(words(name)).tolist())


def restates(name: str, parent: str) -> bool:
    """Whether a child's name adds nothing, as Elements under Chemical elements. An item of a list does."""
    parts = map(name_terms, name.split(" & "))
    return any(part <= name_terms(parent) for part in parts) and not _LIST.search(parent)


def _candidate(key: Key, phrase: Phrase, telling: Callable[[int], float]) -> _Name:
    each, text = [telling(id) for id in key], _spelling(phrase)
    # An edge word that all pages use is a function word, in a language for which there is no stop list.
    score = sum(phrase.pages.values()) ** 1.25 * max(each) * (0.1 + min(each[0], each[-1])) ** 0.5
    score *= _wholeness(phrase)
    if not phrase.spaced:
        score *= (min(len(key), 3) * phrase.spellings.total() / len(phrase.pages)) ** 0.5
        score *= NOT_A_NOUN if _CLAUSE.search(text) else 1
    else:
        score *= LENGTH_BONUS if len(key) > 1 else 1 if text.isupper() else min(len(text) / 4, 1)
    return _Name(score, key, text, phrase.pages)


def _in_english(name: _Name, pages: int, counts: Counter[str], prose: str) -> _Name:
    score = name.score * english.nounness(name.text)
    if not name.text.split()[-1].islower():  # pages that are about a person or a place say so at once
        score *= PROPER if sum(it > PROMINENCE[0] for it in name.pages.values()) > pages / 2 else 0
    if plural := pages > 1 and english.plural(name.text, counts, prose):
        return name._replace(score=score * PLURAL_BONUS, text=plural, plural=True)
    return name._replace(score=score)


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


def _completed(first: _Name, candidates: Sequence[_Name], count: int) -> list[_Name]:
    """A narrow name with a like one that covers other pages, as in "Painters & composers"."""
    if len(first.key) > 1 or len(first.pages) >= NARROW * count:
        return [first]
    for other in (it for it in candidates if len(it.key) == 1 and it.score > first.score / 2):
        alike = other.plural == first.plural and other.text.islower() == first.text.islower()
        apart = len(other.pages.keys() - first.pages.keys()) >= max(len(first.pages), len(other.pages)) / 2
        if alike and apart and other.text.lower() not in first.text.lower():
            return [first, other]
    return [first]


def _covers(parts: Sequence[_Name], pages: Sequence[frozenset[int]]) -> bool:
    """Whether most pages, given as their terms, use a name's words, and enough of them open with it."""
    using = sum(any(terms.issuperset(it.key) for it in parts) for terms in pages)
    opening = {page for it in parts for page in it.pages}
    return using >= len(pages) / 2 and len(opening) >= RARE * len(pages)


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


class Register:
    """The names that a tree has or must not have again, however they are spelled."""

    def __init__(self, survey: Survey) -> None:
        self._taken = set(map(name_terms, [*(it.name for it in survey.tree), *survey.declined_names]))

    def claim(self, names: Sequence[str]) -> str | None:
        """Take the first of these names that is free."""
        name = next((name for name in names if name_terms(name) not in self._taken), None)
        if name:
            self._taken.add(name_terms(name))
        return name
