"""The static site's search index, in pieces, so that a search loads only what it needs.

Each piece is a script that calls `loaded` in search.js: a page opened from a disk may not fetch JSON.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from classifier.features.accents import ACCENTS, SPELLINGS, fold
from classifier.features.text import STOP_WORDS, is_noise, words
from crawler.directory.listing import Listing
from crawler.urls import is_web
from crawler.web.rendering import source
from crawler.web.search import term_of

# Larger pieces mean fewer files to publish, and more to download for one search.
ENTRIES_A_FILE = 100
POSTINGS_A_FILE = 10_000
LONG_TITLE = 16  # words, from which titles rank alike

_URL_FRILLS = re.compile(r"^(?:https?://)?(?:www\.)?|/*(?:#.*)?$")


def search_files(listing: Listing, address_of: Callable[[int], str]) -> Iterator[tuple[str, str]]:
    # By term: for each entry that has it, the words of its title that stand for it.
    found: defaultdict[str, dict[int, set[str]]] = defaultdict(dict)
    spellings: dict[str, str] = {}  # each word with its term, since the browser has no stemmer
    rows: list[tuple[object, ...]] = []
    lengths = []
    for number, entry in enumerate(listing.entries()):
        in_title = words(fold(entry.title))
        known = words(fold(f"{entry.description} {entry.host} {entry.site_name} {entry.category}"))
        for word in {*in_title, *(it for it in known if not is_noise(it))}:
            titled = found[spellings.setdefault(word, term_of(word))].setdefault(number, set())
            if word in in_title:
                titled.add(word)
        found[_address(entry.url)][number] = set()
        lengths.append(min(len(in_title), LONG_TITLE - 1))
        url = entry.url if is_web(entry.url) else ""
        rows.append((url, entry.title, entry.description, source(entry), entry.published, entry.category_id))
        if len(rows) == ENTRIES_A_FILE or number + 1 == len(listing):
            yield _script(f"entries-{number // ENTRIES_A_FILE}", rows)
            rows = []

    def postings(word: str) -> list[int]:
        """Each has an entry's number, its title's length, and whether that has the word, a form or none."""
        return [
            (number * LONG_TITLE + lengths[number]) * 3 + (0 if word in titled else 1 if titled else 2)
            for number, titled in found[spellings.get(word, word)].items()
        ]

    firsts = []
    for number, piece in enumerate(_pieces({*spellings, *found}, postings)):
        firsts.append(piece[0][0])
        yield _script(f"words-{number}", piece)
    categories = {id: (listing.trail(id), address_of(id)) for id in listing.categories()}
    about = {"firsts": firsts, "categories": categories, "stopWords": sorted(STOP_WORDS)}
    rules = {"spellings": SPELLINGS, "accents": ACCENTS, "longTitle": LONG_TITLE}
    yield _script("index", {**about, **rules, "entriesAFile": ENTRIES_A_FILE})


def _address(url: str) -> str:
    """The word that a pasted address is looked up by. No real word starts so."""
    return "@" + _URL_FRILLS.sub("", url.lower())


def _pieces(
    keys: Iterable[str], postings: Callable[[str], list[int]]
) -> Iterator[list[tuple[str, list[int]]]]:
    """Runs of words with their postings, in JavaScript's order of strings."""
    piece, size = [], 0
    for word in sorted(keys, key=lambda word: word.encode("utf-16-be")):
        piece.append((word, its := postings(word)))
        size += len(its) + len(word) // 4
        if size >= POSTINGS_A_FILE:
            yield piece
            piece, size = [], 0
    if piece:
        yield piece


def _script(name: str, value: object) -> tuple[str, str]:
    data = json.dumps(value, separators=(",", ":")).replace("<", r"\u003c")
    return f"search/{name}.js", f'loaded("{name}",{data})\n'
