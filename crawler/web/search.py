"""Full-text search for the live directory. A query is words, never syntax."""

import re
from collections.abc import Iterator, Sequence

from classifier.features.text import is_noise, stem, words
from crawler.directory.listing import Listing
from crawler.store import search as store
from crawler.store.database import Database
from crawler.store.entries import Entry

BATCH = 25  # pages a transaction: more index faster, and make a crawl wait longer for the file
MAX_QUERY_WORDS = 12
PASSAGE_BEFORE, PASSAGE_LENGTH = 60, 240  # characters


def catch_up(db: Database) -> Iterator[int]:
    """Index the listed pages that are new or rewritten, yielding now and then how many are left."""
    ids = store.unindexed_ids(db)
    for start in range(0, len(ids), BATCH):
        yield len(ids) - start
        texts = {id: store.page_text(db, id) for id in ids[start : start + BATCH]}
        store.add_to_index(db, {id: (text, _as_words(text)) for id, text in texts.items()})
    yield 0


def query_words(query: str) -> list[str]:
    """Function words count only where there is nothing else, and are then found in titles alone."""
    found = list(dict.fromkeys(words(query)))
    return ([word for word in found if not is_noise(word)] or found)[:MAX_QUERY_WORDS]


def matching_categories(listing: Listing, wanted: Sequence[str]) -> list[int]:
    stems = set(map(stem, wanted))
    return [it.id for it in listing.tree if stems and stems <= set(map(stem, words(it.name)))]


def passage(db: Database, entry: Entry, wanted: Sequence[str]) -> list[str]:
    """The description, or else where the text has the words, in pieces of which every second is a match."""
    pattern = re.compile(f"({'|'.join(map(_forms, sorted(wanted, key=len, reverse=True)))})", re.IGNORECASE)
    text = entry.description
    if not pattern.search(text) and (found := pattern.search(body := store.page_text(db, entry.id).body)):
        text = _around(body, found.start())
    return pattern.split(text) if text else []


def _as_words(text: store.Text) -> store.Text:
    """SQLite cannot split scripts that have no spaces, so it is given words."""
    about, body = (" ".join([word for word in words(part) if not is_noise(word)]) for part in text[1:])
    return store.Text(" ".join(words(text.title)), about, body)


def _forms(word: str) -> str:
    """A pattern for a word and its likely inflections. Stems end in "i" where words end in "y"."""
    return rf"\b{stem(word).removesuffix('i') or word}\w{{0,5}}\b" if word.isascii() else re.escape(word)


def _around(body: str, at: int) -> str:
    line = body.rfind("\n", 0, at) + 1
    start = line if at - line <= PASSAGE_BEFORE else body.find(" ", at - PASSAGE_BEFORE, at) + 1 or at
    text = body[start : start + PASSAGE_LENGTH].replace("\n", " ")
    if start + PASSAGE_LENGTH < len(body):
        text = re.sub(r" \S{0,30}$", "", text) + " …"
    return text if start == line else f"… {text}"
