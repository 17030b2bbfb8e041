"""The static site's search index, in pieces, so that a search loads only what it needs.

Each piece is a script that calls `loaded` in search.js: a page opened from a disk may not fetch JSON.
"""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from classifier.features.text import MAX_WORD_LENGTH, STOP_WORDS, words
from crawler.directory.listing import Listing
from crawler.urls import is_web

# Larger pieces mean fewer files to publish, and more to download for one search.
ENTRIES_A_FILE = 100
POSTINGS_A_FILE = 10_000

_ACCENTS = re.compile("[\u0300-\u036f]")


def fold(text: str) -> str:
    """Lower case without accents, as search.js also makes it."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).lower()


def search_files(listing: Listing, address_of: Callable[[int], str]) -> Iterator[tuple[str, str]]:
    # A posting is twice an entry's number, plus one if the word is in its title.
    postings: defaultdict[str, list[int]] = defaultdict(list)
    rows: list[tuple[object, ...]] = []
    for number, entry in enumerate(listing.entries()):
        in_title = set(words(fold(entry.title)))
        known = words(fold(f"{entry.description} {entry.host} {entry.category}"))
        for word in in_title | (set(known) - STOP_WORDS):
            postings[word].append(2 * number + (word in in_title))
        url = entry.url if is_web(entry.url) else ""
        rows.append((url, entry.title, entry.description, entry.host.removeprefix("www."), entry.category_id))
        if len(rows) == ENTRIES_A_FILE or number + 1 == len(listing):
            yield _script(f"entries-{number // ENTRIES_A_FILE}", rows)
            rows = []
    firsts = []
    for number, piece in enumerate(_pieces(postings)):
        firsts.append(piece[0][0])
        yield _script(f"words-{number}", piece)
    categories = {id: (listing.trail(id), address_of(id)) for id in listing.categories()}
    about = {"firsts": firsts, "categories": categories, "stopWords": sorted(STOP_WORDS)}
    yield _script("index", {**about, "entriesAFile": ENTRIES_A_FILE})


def _pieces(postings: Mapping[str, list[int]]) -> Iterator[list[tuple[str, list[int]]]]:
    """Runs of words with their postings, in JavaScript's order of strings."""
    piece, size = [], 0
    for word in sorted(postings, key=lambda word: word.encode("utf-16-be")):
        if len(word) <= MAX_WORD_LENGTH:
            piece.append((word, postings[word]))
            size += len(postings[word]) + 2
        if size >= POSTINGS_A_FILE:
            yield piece
            piece, size = [], 0
    if piece:
        yield piece


def _script(name: str, value: object) -> tuple[str, str]:
    data = json.dumps(value, separators=(",", ":")).replace("<", r"\u003c")
    return f"search/{name}.js", f'loaded("{name}",{data})\n'
