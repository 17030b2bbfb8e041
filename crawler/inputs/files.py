"""Documents saved as files, alone or in folders."""

import os
from collections.abc import Iterator
from pathlib import Path

from classifier.documents import MAX_SIZE, read_document
from classifier.errors import InputError
from classifier.page import Page
from crawler.inputs.reading import Fault, Reading

# Any other file is known by its content.
_TYPES = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], "text/html"),
    **dict.fromkeys([".txt", ".md"], "text/plain"),
    **dict.fromkeys([".js", ".mjs"], "text/javascript"),
    ".css": "text/css",
    ".csv": "text/csv",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_LITTER = frozenset(["__macosx", "thumbs.db", "desktop.ini"])


def read_file(path: Path, fault: Fault = Fault.NO_PAGE) -> Reading:
    """A saved page has the address that it gives as its canonical one, if any."""
    try:
        with path.open("rb") as file:
            document = read_document(
                file.read(MAX_SIZE + 1), content_type=_TYPES.get(path.suffix.lower(), "")
            )
    except InputError as error:
        return Reading(str(path), reason=str(error), fault=fault)
    except OSError as error:
        return Reading(str(path), reason=error.strerror or "unreadable", fault=Fault.MALFORMED)
    return Reading(str(path), Page.build(document.canonical or "", document.page.sections))


def walk(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """The files and folders below this one, by name. Hidden ones and a saved page's assets are left out."""
    above |= {folder.resolve()}
    entries = sorted(folder.iterdir())
    assets = {f"{path.stem}_files" for path in entries if _TYPES.get(path.suffix.lower()) == "text/html"}
    for path in entries:
        if path.name.startswith(".") or path.name.lower() in _LITTER or path.name in assets:
            continue
        if path.is_dir():
            if path.resolve() not in above:  # else it is a link that leads back up
                yield path
                yield from walk(path, above)
        elif path.is_file() or not os.access(
            path, os.F_OK
        ):  # a broken link is reported, and a pipe left alone
            yield path
