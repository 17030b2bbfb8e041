"""A page's main text for a corpus, plain and as Markdown. It takes too long to be done for every page."""

import re
from collections.abc import Set
from contextlib import suppress
from typing import NamedTuple

from lxml import etree
from lxml.etree import _Element as Element

from classifier.extract import read_body, read_content
from classifier.extract.blocks import Block, blocks_in
from classifier.extract.boilerplate import own_blocks
from classifier.extract.markdown import escaped, to_markdown
from classifier.extract.markup import empty, parse, text_of
from classifier.extract.menus import MENU
from classifier.extract.selection import select
from classifier.page import Page, Section

# As in flatten.xsl.
_UNSEEN = """title script style template svg math select textarea button object audio video canvas noembed
    noframes datalist rt rp iframe img"""
_HEADINGS = {"## ": Section.HEADINGS, "# ": Section.H1}
_STRUCTURE = "pre", "h1", "h2", "h3", "h4", "h5", "h6"
_PERMALINK = re.compile("[¶#§🔗\u200b\\s]*")


class Article(NamedTuple):
    text: str  # with a blank line between blocks
    markdown: str


def read_article(html: str, boilerplate: Set[int] = frozenset()) -> Article:
    """`boilerplate` is what the page's host is known to repeat."""
    root, blocks = visible(html)
    for block, is_kept in zip(blocks, select(blocks) if blocks else (), strict=True):
        if not is_kept or _is_boilerplate(block, boilerplate):
            block.erase()
    text = read_body(root)[0][Section.BODY].replace("\n", "\n\n")
    with suppress(RecursionError):
        return Article(text, to_markdown(root))
    return Article(text, escaped(text))


def stored_article(page: Page) -> Article:
    """For a page whose markup is not at hand, such as a PDF."""
    lines = page.sections[Section.BODY].split("\n")
    marks = {it: mark for mark, section in _HEADINGS.items() for it in page.sections[section].split("\n")}
    return Article("\n\n".join(lines), "\n\n".join(marks.get(it, "") + escaped(it) for it in lines if it))


def _is_boilerplate(block: Block, boilerplate: Set[int]) -> bool:
    """A manual repeats "Returns", "int" and "import os" too, and they belong where they stand."""
    is_structure = (
        block.parent.tag in _STRUCTURE
        or next(block.parent.iterancestors("pre", "table", "dl"), None) is not None
    )
    return not is_structure and not own_blocks([block.text], boilerplate)


def visible(html: str) -> tuple[Element, list[Block]]:
    """The tree less its navigation and all that is no text, and its blocks."""
    root = parse(html)
    read_content(root)
    for link in root.iter("a"):
        if link.get("href", "").startswith("#") and _PERMALINK.fullmatch(text_of(link)):
            empty(link)
    for menu in [*root.iter(MENU)]:
        empty(menu)
    etree.strip_elements(root, etree.Comment, etree.PI, *_UNSEEN.split(), with_tail=False)
    return root, blocks_in(root)
