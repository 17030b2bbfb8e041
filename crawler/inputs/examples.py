"""A user's examples: a folder tree, or JSON Lines with `categories`."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

from classifier.errors import InputError
from classifier.page import EXTRACTED, Example, Page
from classifier.tree import CategoryTree, split_path
from crawler.inputs.compressed import STDIN
from crawler.inputs.files import read_file, walk
from crawler.inputs.json_lines import read_json_lines
from crawler.inputs.reading import Fault, Reading
from crawler.messages import counted, with_progress

logger = logging.getLogger(__name__)

LISTED = 5  # skipped inputs that are named; the rest are counted


@dataclass
class Collection:
    """Examples with a tree of their own. A page that is given twice is one example, of all its categories."""

    tree: CategoryTree = field(default_factory=CategoryTree)
    skipped: int = 0
    _spellings: dict[str, str] = field(default_factory=dict)
    _examples: dict[tuple[str, ...], Example] = field(default_factory=dict)

    @property
    def examples(self) -> list[Example]:
        return list(self._examples.values())

    def category(self, path: str) -> int:
        """A name keeps its first spelling, should it come again in full-width letters, say."""
        names = split_path(_tidy(path))
        return self.tree.add("/".join(self._spellings.setdefault(normalize("NFKC", it), it) for it in names))

    def add(self, reading: Reading, paths: list[str]) -> None:
        ids = [id for path in paths if (id := self.category(path))]
        if reading.page is None:
            self._skip(reading.source, reading.reason)
        elif not ids:
            self._skip(reading.source, "it is in no category")
        elif not any(reading.page.sections[section] for section in EXTRACTED):
            self._skip(reading.source, "it has no text")
        else:
            self._keep(reading.page, ids)

    def _keep(self, page: Page, ids: list[int]) -> None:
        key = page.url, *page.sections.values()
        earlier = self._examples[key].categories if key in self._examples else ()
        self._examples[key] = Example(page, tuple(dict.fromkeys([*earlier, *ids])))

    def _skip(self, source: str, reason: str) -> None:
        self.skipped += 1
        if self.skipped <= LISTED:
            logger.warning(f"Skipped {source}: {reason}.")


def read_examples(path: Path) -> Collection:
    collection = Collection()
    is_folder = path != STDIN and path.is_dir()
    for reading, paths in with_progress(
        _folder(path, collection) if is_folder else _lines(path), "Examples read"
    ):
        collection.add(reading, paths)
    if collection.skipped > LISTED:
        logger.warning(f"Skipped {counted(collection.skipped - LISTED, 'more input')}.")
    if not len(collection.tree):
        expected = "a folder for each category, with pages in it" if is_folder else "lines with `categories`"
        raise InputError(f"{path} holds no examples. Expected {expected}.")
    return collection


def _folder(root: Path, collection: Collection) -> Iterator[tuple[Reading, list[str]]]:
    for path in walk(root):
        if path.is_dir():
            collection.category(path.relative_to(root).as_posix())  # even an empty one has a name
        else:
            yield read_file(path), ["/".join(path.relative_to(root).parent.parts)]


def _lines(path: Path) -> Iterator[tuple[Reading, list[str]]]:
    for reading in read_json_lines(path):
        try:
            yield reading, _categories(reading)
        except InputError as error:
            raise InputError(f"{reading.source}: {str(error).removesuffix('.')}.") from None


def _categories(reading: Reading) -> list[str]:
    if reading.fault is Fault.MALFORMED:
        raise InputError(reading.reason)
    given = reading.fields.get("categories", reading.fields.get("category", ...))
    paths = [] if given is None else [given] if isinstance(given, str) else given
    if not isinstance(paths, list) or not all(isinstance(path, str) for path in paths):
        raise InputError('`categories` must be a list of paths, such as ["Science/Birds"]')
    return ["/".join(split_path(path)) for path in paths]


def _tidy(path: str) -> str:
    """One spelling for a name, though macOS decomposes accents and a file name may not be text at all."""
    return normalize("NFC", path.replace("\0", "").encode(errors="replace").decode())
