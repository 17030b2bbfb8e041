"""Parsing HTML within limits, so that no page can stall its reader."""

import re
from collections.abc import Mapping

import numpy as np
from lxml import etree
from parsel.selector import create_root_node

from classifier.errors import LimitError

MAX_TAGS = 300_000
MAX_NESTING = 1_000  # browsers stop at 512; every tag costs time in line with its depth
MAX_ATTRIBUTES = 1_000  # on one tag; the time to build it grows with their square
MAX_ALL_ATTRIBUTES = 300_000
CHECKED_BYTES, CHECKED_TAGS = 1_000_000, 20_000  # from which a page gets a census whatever it looks like

_CROWDED_TAG = re.compile(rb"""<[a-zA-Z](?:[^\s>"'/]*+(?:"[^"]*+"|'[^']*+'|[\s/]++)){%d}""" % MAX_ATTRIBUTES)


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
    starts = np.flatnonzero(np.frombuffer(body, np.uint8) == ord("<"))
    if len(starts) > MAX_TAGS:
        raise LimitError(f"more than {MAX_TAGS:,} tags")
    ends = np.append(starts[1:], len(body))
    is_long = (ends - starts > 2 * MAX_ATTRIBUTES)[: len(starts)]
    spans = zip(starts[is_long].tolist(), ends[: len(starts)][is_long].tolist(), strict=True)
    # Scripts often look crowded too, so the tokenizer has the last word.
    is_large = len(body) > CHECKED_BYTES or len(starts) > CHECKED_TAGS
    if is_large or any(_CROWDED_TAG.match(body, *span) for span in spans):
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
