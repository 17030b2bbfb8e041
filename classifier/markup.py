"""Parsing HTML within limits, so that no page can stall its reader."""

import re
from collections.abc import Mapping

from lxml import etree
from parsel import Selector

from classifier.errors import LimitError

MAX_TAGS = 300_000
MAX_NESTING = 2_000  # the parser silently drops the rest of a page a little deeper than this
MAX_ATTRIBUTES = 1_000  # on one tag; the time to build it grows with their square

_CROWDED_TAG = re.compile(
    rf"""<[a-zA-Z][^\s<>]*+(?:\s++(?:[^\s<>"']++|"[^"<]*+"|'[^'<]*+')++){{{MAX_ATTRIBUTES}}}"""
)


def parse(html: str) -> etree._Element:
    """The root of the page's tree. Markup after `</html>` is in the root's siblings."""
    body = html.encode(errors="replace")
    if body.count(b"<") > MAX_TAGS:
        raise LimitError(f"more than {MAX_TAGS:,} tags")
    if _CROWDED_TAG.search(html):  # scripts often look like this too, so ask the tokenizer
        etree.fromstring(body, etree.HTMLParser(target=_AttributeCheck(), encoding="utf-8"))  # type: ignore[arg-type]
    root: etree._Element = Selector(body=body or b" ", type="html").root
    if _final_depth(root) > MAX_NESTING:
        raise LimitError(f"tags nested more than {MAX_NESTING:,} deep")
    return root


class _AttributeCheck:
    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(attributes) > MAX_ATTRIBUTES:
            raise LimitError(f"a tag with more than {MAX_ATTRIBUTES:,} attributes")

    def close(self) -> None:
        pass


def _final_depth(element: etree._Element) -> int:
    depth = 0
    while len(element):
        element, depth = element[-1], depth + 1
    return depth
