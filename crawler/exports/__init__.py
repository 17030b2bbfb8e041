"""The directory in other tools' formats. A module for each, with a generator named `write`.

That of `site` yields files, as names with their text. The others yield the pieces of one file.
"""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crawler.directory.listing import Listing

# Each with the ending of its file's name. A site is a folder, which is zipped for a download.
FORMATS = {"site": "zip", "csv": "csv", "jsonl": "jsonl", "bookmarks": "html", "skos": "ttl"}


def pieces(form: str, listing: "Listing") -> Iterator[Any]:
    written: Iterator[Any] = import_module(f"{__name__}.{form}").write(listing)
    return written
