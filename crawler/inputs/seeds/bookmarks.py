"""Seeds from a browser's bookmarks export in HTML, whose folders are the categories."""

import re
from collections.abc import Iterator
from pathlib import Path

from parsel import Selector

from crawler.inputs.seeds.seed import Bookmark

# Folders that every browser has, and that say nothing of a topic.
_BUILT_IN = (
    "@personal_toolbar_folder or @unfiled_bookmarks_folder or @id = 'com.apple.ReadingList' or @safari"
)
# The format never closes <dt>, <dd> or <p>, which misleads a parser. Notes and titles may hold any markup.
_NOTE_END = r"<dt>\s*<(?:a|h3)\b|</?dl>\s*(?:<p>|<dt>|</?dl>|</html>|$)"
_UNCLOSED = re.compile(rf"<dd>(?:(?!{_NOTE_END}).)*|</?(?:dt|p)>", re.IGNORECASE | re.DOTALL | re.MULTILINE)
_STRAY = re.compile(r"<(?!/?(?:a|h1|h3|dl)[\s>])", re.IGNORECASE)


def read_bookmarks(text: str, path: Path) -> Iterator[Bookmark]:
    markup = _UNCLOSED.sub(lambda found: "\n" * found[0].count("\n"), text)
    export = Selector(_STRAY.sub("&lt;", markup), type="html")
    _mark_safaris_folders(export)
    for link in export.xpath("//a[@href]"):
        folders = link.xpath(f"ancestor::dl/preceding-sibling::*[1][self::h3][not({_BUILT_IN})]")
        where = f"{path}, line {link.root.sourceline}"
        yield Bookmark(where, link.attrib["href"], tuple(folders.xpath("string()").getall()))


def _mark_safaris_folders(export: Selector) -> None:
    """Safari alone has folders outside any list, and marks none as its own. Favourites come first.

    The menu, and the favourites of tab groups, follow. Each is named after the file or the first folder.
    """
    tops = export.xpath("//h3[@folded][not(ancestor::dl)]")[:3]
    names = [it.xpath("normalize-space()").get("").lower() for it in tops]
    hints = ["", export.xpath("normalize-space(//h1)").get("").lower()[:5], *names[:1]]
    for top, name, hint in zip(tops, names, hints, strict=False):
        if hint in name:
            top.root.set("safari", "")
