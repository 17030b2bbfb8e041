"""Seeds from the JSON of Chrome, Firefox and Pinboard, and from the OPML of feed readers."""

import json
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path

from classifier.errors import InputError
from crawler.inputs.seeds.seed import Bookmark


def read_json(text: str, path: Path) -> Iterator[Bookmark]:
    try:
        export = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: this is not valid JSON ({error.msg}).") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a file of bookmarks.") from None
    match export:
        case {"roots": dict(roots)}:  # Chrome's: the bar and its like
            tops = [it for root in roots.values() if isinstance(root, dict) for it in _children(root)]
        case list():
            tops = export
        case _:
            tops = [export]
    waiting: list[tuple[object, tuple[str, ...]]] = [(it, ()) for it in reversed(tops)]
    number = 0
    while waiting:
        node, folders = waiting.pop()
        node = {"url": node} if isinstance(node, str) else node
        if not isinstance(node, dict) or node.get("root") == "tagsFolder":  # which repeats the others
            continue
        if isinstance(url := node.get("url") or node.get("uri") or node.get("href"), str):
            number += 1
            yield Bookmark(f"{path}, bookmark {number}", url, folders)
        name = "" if "root" in node else str(node.get("name") or node.get("title") or "")  # Firefox's own
        waiting += [(it, (*folders, name)) for it in reversed(_children(node))]


def _children(node: dict[str, object]) -> list[object]:
    return children if isinstance(children := node.get("children"), list) else []


def read_opml(text: str, path: Path) -> list[Bookmark]:
    """Read as HTML is, since feed readers write "&" and "<" as they please."""
    outlines = _Outlines(path)
    outlines.feed(text.replace("\xa0", " "))
    return outlines.bookmarks


class _Outlines(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.bookmarks: list[Bookmark] = []
        self._path = path
        self._folders: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "outline":
            get = dict(attrs).get
            if url := get("xmlurl") or get("htmlurl") or get("url"):
                self.bookmarks.append(
                    Bookmark(f"{self._path}, line {self.getpos()[0]}", url, (*self._folders,))
                )
            self._folders.append("" if url else get("text") or get("title") or "")

    def handle_endtag(self, tag: str) -> None:
        if tag == "outline":
            del self._folders[-1:]
