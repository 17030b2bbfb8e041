"""Choosing an embedding table, and telling whether it can read a text."""

import logging
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from classifier.errors import InputError, TableUnavailableError
from classifier.features.text import is_noise, words
from classifier.page import Page, Section
from classifier.tables.building import DEFAULT_TABLE, MULTILINGUAL, RECIPES, build
from classifier.tables.embedding import Table

logger = logging.getLogger(__name__)

WORDS_ONLY = "none"

# The English table is noise to a text of whose words it knows less than the first share whole,
# and sound from the second.
FOREIGN, FAMILIAR = 0.2, 0.45
FOREIGN_PAGES = 0.2  # the share of foreign pages from which the multilingual table is worth its size


def usual_table() -> str | None:
    """The one that the environment names, if it does."""
    return os.environ.get("WEBGROVE_TABLE") or None


def choose_table(name: str | None) -> Table | None:
    """The table for a new model. Only the default, asked for by `None`, may fall back to words alone."""
    name = name or usual_table()
    try:
        return open_table(name or DEFAULT_TABLE)
    except TableUnavailableError as error:
        if name:
            raise
        logger.warning("%s Working on words alone.", error)
        return None


@cache
def open_table(name: str) -> Table | None:
    """A built-in table by name, the model2vec folder at that path, or nothing for `none`."""
    if name == WORDS_ONLY:
        return None
    if name in RECIPES:
        folder = Path(os.environ.get("WEBGROVE_CACHE") or user_cache_path("webgrove")) / f"{name}-1"
        if not folder.exists():
            build(name, folder)
        return Table.from_folder(name, folder)
    folder = Path(name).expanduser().resolve()
    if not all((folder / file).is_file() for file in ("model.safetensors", "tokenizer.json")):
        choices = ", ".join([*RECIPES, WORDS_ONLY])
        raise InputError(f"{name!r} is no embedding table. Expected {choices} or a model2vec folder.")
    return Table.from_folder(str(folder), folder)


def familiarity(text: str, table: Table) -> float:
    """How far the table's vector for this text can be trusted, from 0 to 1."""
    if table.name != DEFAULT_TABLE:
        return 1
    telling = [word for word in words(text) if not word.isdigit() and not is_noise(word)]
    known = sum(word.isascii() and len(word) > 2 and len(table.tokens[word]) == 4 for word in telling)
    return min(max((known / (len(telling) or 1) - FOREIGN) / (FAMILIAR - FOREIGN), 0), 1)


def suggest_table(pages: Sequence[Page], table: Table | None) -> str | None:
    """A line of advice if these examples would be better served by another table."""
    if table is None:
        return None
    texts = [text for page in pages[:: len(pages) // 200 + 1] if (text := page.sections[Section.BODY][:1000])]
    foreign = sum(familiarity(text, table) < 0.5 for text in texts)
    if foreign <= FOREIGN_PAGES * len(texts):
        return None
    return (
        f"{foreign / len(texts):.0%} of the examples do not seem to be in English."
        f" They will be filed better with --table {MULTILINGUAL} (a 480 MB download, once)."
    )
