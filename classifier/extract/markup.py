"""Parsing HTML within limits, so that no page can stall its reader."""

import re
from collections.abc import Mapping

from lxml import etree
from parsel.selector import create_root_node

from classifier.errors import LimitError

MAX_TAGS = 300_000
MAX_NESTING = 1_000  # browsers stop at 512; every tag costs time in line with its depth
MAX_ATTRIBUTES = 1_000  # on one tag; the time to build it grows with their square
MAX_ALL_ATTRIBUTES = 300_000
CHECKED_BYTES, CHECKED_TAGS = 300_000, 20_000  # from which a page gets a census whatever it looks like

# A tag as browsers split it, with too many attributes. A "<" in a name counts as one more, and so does a
# very long tag name as too many, so that no stretch of a page is searched from more than 1,000 starts.
_ATTRIBUTE = rb"""[\s/]*+[^\s/>][^\s/>=<]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+"""
_CROWDED_TAG = re.compile(rb"<[a-zA-Z][^\s/>]{0,1000}+(?:[^\s/>]|(?:%s){%d})" % (_ATTRIBUTE, MAX_ATTRIBUTES))


def parse(html: str) -> etree._Element:
    """The root of the page's tree, which also holds any markup after `</html>`."""
    body = html.encode(errors="replace")
    _check_tags(body)
    # The plain parser, because lxml.html calls Python to choose a class for every element.
    root = create_root_node("", etree.HTMLParser, body=body)
    root.extend(list(root.itersiblings()))
    _check_depth(_final_depth(root))  # at 2,048 the parser silently drops the rest of the page
    return root


def _check_tags(body: bytes) -> None:
    if (tags := body.count(b"<")) > MAX_TAGS:
        raise LimitError(f"more than {MAX_TAGS:,} tags")
    # Scripts often look crowded too, so the tokenizer has the last word.
    if len(body) > CHECKED_BYTES or tags > CHECKED_TAGS or _CROWDED_TAG.search(body):
        parser = etree.HTMLParser(target=_Census(), encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
        etree.fromstring(body, parser)


class _Census:
    """A parser's target that builds nothing, and stops at the first limit that is passed."""

    def __init__(self) -> None:
        self._attributes = self._depth = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._attributes += len(attributes)
        self._depth += 1
        if len(attributes) > MAX_ATTRIBUTES:
            raise LimitError(f"a tag with more than {MAX_ATTRIBUTES:,} attributes")
        if self._attributes > MAX_ALL_ATTRIBUTES:
            raise LimitError(f"more than {MAX_ALL_ATTRIBUTES:,} attributes")
        _check_depth(self._depth)

    def end(self, tag: str) -> None:
        self._depth -= 1

    def close(self) -> None:
        pass


def _check_depth(depth: int) -> None:
    if depth > MAX_NESTING:
        raise LimitError(f"tags nested more than {MAX_NESTING:,} deep")


def _final_depth(element: etree._Element) -> int:
    depth = 0
    while len(element):
        element, depth = element[-1], depth + 1
    return depth


def empty(element: etree._Element) -> None:
    """Take away all that it holds, and leave the text that follows it."""
    element.clear(keep_tail=True)  # type: ignore[call-arg]


def text_of(element: etree._Element) -> str:
    return "".join(map(str, element.itertext()))
