"""Seeds from a browser's bookmarks export, whose folders are the categories."""

import re
from collections.abc import Iterator
from pathlib import Path

from parsel import Selector

from classifier.tree import SLASH
from crawler.inputs.seeds.seed import Seed
from crawler.urls import is_web

# Folders that every browser has, and that say nothing of a topic.
_BUILT_IN = "@personal_toolbar_folder or @unfiled_bookmarks_folder"
# The format never closes <dt>, <dd> or <p>, which misleads a parser. Its notes may hold any markup.
_UNCLOSED = re.compile(r"<dd>(?:(?!</?d[lt]>).)*|</?(?:dt|p)>", re.IGNORECASE | re.DOTALL)


def read_bookmarks(text: str, path: Path) -> list[Seed]:
    markup = _UNCLOSED.sub(lambda found: "\n" * found[0].count("\n"), text)
    return list(_seeds(Selector(markup, type="html"), path))


def _seeds(export: Selector, path: Path) -> Iterator[Seed]:
    for link in export.xpath("//a[@href]"):
        if is_web((url := link.attrib["href"].strip()).lower()):
            folders = link.xpath(f"ancestor::dl/preceding-sibling::*[1][self::h3][not({_BUILT_IN})]")
            category = "/".join(name.replace("/", SLASH) for name in folders.xpath("string()").getall())
            yield Seed.typed(f"{path}, line {link.root.sourceline}", url, category)
