"""Reading seeds in every form that users have them."""

import re
from pathlib import Path

from classifier.errors import InputError
from crawler.inputs.seeds.bookmarks import read_bookmarks
from crawler.inputs.seeds.exports import read_json, read_opml
from crawler.inputs.seeds.seed import Seed, usable
from crawler.inputs.seeds.tables import read_lines, read_table
from crawler.inputs.spreadsheets import read_text

_FILE_NAME = re.compile(
    r"(?:[^./]*/|\.{1,2}/|~).*|[^/]*\.(?:csv|tsv|txt|html?|xlsx?|ods|json|opml|list)", re.I
)
# A comma inside a URL's path or query is only a separator if a host follows it.
_SEPARATOR = re.compile(r"\s*,\s+|\s+|,(?=https?://|(?:[\w-]+\.)+(?!html?\b|php\b)[a-z]{2,}(?:[/:,]|$)|$)")
_JSON, _OPML = re.compile(r'\s*(?:\{\s*["}]|\[\s*["{\]])'), re.compile(r"<opml[\s>]", re.IGNORECASE)
_MARKUP = re.compile(r"\s*<(?:!doctype|html|meta|dl|title|h1|!--)", re.IGNORECASE)


def read_seeds(text: str) -> list[Seed]:
    """The seeds in the file that `text` names, or else the comma-separated URLs that it holds."""
    if "://" not in text and (_FILE_NAME.fullmatch(text) or Path(text[:255]).exists()):
        seeds = _read_file(Path(text).expanduser())
    else:
        seeds = read_urls(text, "Seeds")
    if not seeds:
        raise InputError(f"{text or 'The list'} holds no seeds. Give at least one URL.")
    wanted = {seed.url for seed in seeds if seed.category and not seed.is_off_topic}
    for seed in seeds:
        if seed.is_off_topic and (not seed.url or seed.url in wanted):
            fault = f"{seed.url} is also an example of a category" if seed.url else "the row has no URL"
            raise InputError(f"{seed.where}: {fault}, so it cannot be an example of what is off topic.")
    return seeds


def read_urls(text: str, where: str, category: str = "") -> list[Seed]:
    """URLs between commas, spaces or the ends of lines."""
    return [Seed.typed(where, url, category) for url in _SEPARATOR.split(text) if url]


def _read_file(path: Path) -> list[Seed]:
    text = read_text(path)
    if _OPML.search(text, 0, 2_000):
        return usable(read_opml(text, path))
    if _MARKUP.match(text):
        return usable(read_bookmarks(text, path))
    if _JSON.match(text):
        return usable(read_json(text, path))
    table = read_table(text, path)
    return read_lines(text, path) if table is None else table
