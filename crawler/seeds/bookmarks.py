"""Seeds from a browser's bookmarks export, whose folders are the categories."""

from html.parser import HTMLParser
from pathlib import Path

from classifier.tree import SLASH
from crawler.seeds.seed import Seed
from crawler.urls import is_web

# Folders that every browser has, and that say nothing of a topic.
_BUILT_IN = {"personal_toolbar_folder", "unfiled_bookmarks_folder"}


def read_bookmarks(text: str, path: Path) -> list[Seed]:
    reader = _Reader(path)
    reader.feed(text)
    return reader.seeds


class _Reader(HTMLParser):
    """The format never closes <dt> or <p>, so tree builders misplace its lists; their tags are reliable."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.seeds: list[Seed] = []
        self._path = path
        self._folders: list[str] = []
        self._name = ""  # of the folder whose list comes next
        self._in_name = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag == "h3":
            self._name, self._in_name = "", _BUILT_IN.isdisjoint(attributes)
        elif tag == "dl":
            self._folders.append(self._name.replace("/", SLASH))
            self._name = ""
        elif tag == "a" and is_web((url := (attributes.get("href") or "").strip()).lower()):
            where = f"{self._path}, line {self.getpos()[0]}"
            self.seeds.append(Seed.typed(where, url, "/".join(self._folders)))

    def handle_endtag(self, tag: str) -> None:
        if tag == "h3":
            self._in_name = False
        elif tag == "dl" and self._folders:
            self._folders.pop()

    def handle_data(self, data: str) -> None:
        if self._in_name:
            self._name += data
