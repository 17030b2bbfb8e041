"""Full-text search for the live directory. A query is words, never syntax.

The static site's search.js matches and ranks by the same rules.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import regex

from classifier.features.accents import fold
from classifier.features.text import is_noise, is_unspaced, stem, words
from crawler.directory.listing import Listing
from crawler.store import search as store
from crawler.store.database import Database
from crawler.store.entries import Entry

BATCH = 25  # pages a transaction: more index faster, and make a crawl wait longer for the file
MAX_QUERY_WORDS = 12
PASSAGE_BEFORE, PASSAGE_LENGTH = 60, 240  # characters

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_ADDRESS = re.compile(
    r"(?:https?://|www\.|[\w.-]+\.[a-z]{2,}(?::\d+)?/|\d+(?:\.\d+){3}[:/])\S*", re.IGNORECASE
)

term_of = lru_cache(100_000)(stem)  # for a folded word


def catch_up(db: Database) -> Iterator[int]:
    """Index the listed pages that are new or rewritten, yielding now and then how many are left."""
    ids = store.unindexed_ids(db)
    for start in range(0, len(ids), BATCH):
        yield len(ids) - start
        texts = {id: store.page_text(db, id) for id in ids[start : start + BATCH]}
        store.add_to_index(db, {id: (text, _as_words(text)) for id, text in texts.items()})
    yield 0


def is_address(query: str) -> bool:
    return _ADDRESS.fullmatch(query) is not None


def query_words(query: str) -> list[str]:
    """Function words count only where there is nothing else, and are then found in titles alone."""
    found = list(dict.fromkeys(words(fold(query))))
    return ([word for word in found if not is_noise(word)] or found)[:MAX_QUERY_WORDS]


def find(db: Database, query: str) -> tuple[list[int], bool]:
    """The ids of the matching entries, best first, and whether there may be more."""
    wanted, whole = query_words(query), words(fold(query))
    terms = list(map(term_of, wanted))

    def closeness(title: str) -> tuple[int, int]:
        """The very title; then titles with the words as typed, and in any form; and of those the shortest."""
        its = words(fold(title))
        if not set(map(term_of, its)).issuperset(terms):
            return 3, 0
        return 0 if its == whole else 1 if set(wanted) <= set(its) else 2, len(its)

    titles, capped = store.matching_titles(db, terms)
    return sorted(titles, key=lambda id: closeness(titles[id])), capped


def matching_categories(listing: Listing, wanted: Sequence[str]) -> list[int]:
    terms = set(map(term_of, wanted))
    return [it.id for it in listing.tree if terms and terms <= set(map(term_of, words(fold(it.name))))]


def passage(db: Database, entry: Entry, wanted: Sequence[str]) -> list[str]:
    """The description, or else where the text has the words, in pieces of which every second is a match."""
    text = entry.description
    if not any(_matches(text, wanted)):
        body = store.page_text(db, entry.id).body
        text = next((_around(body, start) for start, _ in _matches(body, wanted)), text)
    edges = [0, *(at for span in _matches(text, wanted) for at in span), len(text)]
    return [text[start:stop] for start, stop in pairwise(edges)] if text else []


def _matches(text: str, wanted: Sequence[str]) -> Iterator[tuple[int, int]]:
    terms = set(map(term_of, wanted))
    unspaced = "|".join(sorted(filter(is_unspaced, wanted), key=len, reverse=True))
    for word in _WORD.finditer(text):
        if term_of(fold(word[0])) in terms:
            yield word.span()
        elif unspaced:
            yield from (it.span() for it in re.compile(f"(?:{unspaced})+").finditer(text, *word.span()))


def _as_words(text: store.Text) -> store.Text:
    """SQLite is given terms, since it can neither split every script nor stem every language."""
    title, *rest = (words(fold(part)) for part in text)
    about, body = (" ".join([term_of(word) for word in part if not is_noise(word)]) for part in rest)
    return store.Text(" ".join(map(term_of, title)), about, body)


def _around(body: str, at: int) -> str:
    line = body.rfind("\n", 0, at) + 1
    start = line if at - line <= PASSAGE_BEFORE else body.find(" ", at - PASSAGE_BEFORE, at) + 1 or at
    text = body[start : start + PASSAGE_LENGTH].replace("\n", " ")
    if start + PASSAGE_LENGTH < len(body):
        text = re.sub(r" \S{0,30}$", "", text) + " …"
    return text if start == line else f"… {text}"
