"""What pages say themselves: their text, less what they share with others word for word.

A host's template is stripped as pages arrive. This catches what that cannot: a site's name in titles,
and notices that many hosts copy from one vendor.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from classifier.extract.boilerplate import hashed, own_blocks, repeated, title_parts
from classifier.page import Page, Section

SEARCHED = 9_000  # characters of the body
KEPT = 3_000  # of its own text; a page says what it is about early, and more costs time and blurs it
OUTLINE = 500  # of its headings
COPIES = 4  # pages with one line or part of a title before it is none of theirs
LABEL = 20  # characters; a line no longer than this is no prose
SENTENCE = 300  # characters on average at most; a table that was run into one line has longer ones
ENOUGH_PROSE = 300  # characters; a page with less is known by its lists and tables too

_SENTENCE_END = re.compile(r"""[.!?؟।。！？]["'”»)]*(?:\[\d+\])*$""")


class Content(NamedTuple):
    host: str
    title: str
    text: str  # its prose, which names come from
    outline: str  # its headings
    whole: str  # with lists and tables too, since a fact box shows what kind of thing a page is about


def own_content(pages: Sequence[Page]) -> list[Content]:
    titles = [title_parts(page.title[:KEPT]) for page in pages]
    bodies = [
        [page.sections[Section.DESCRIPTION][:KEPT], *page.sections[Section.BODY][:SEARCHED].split("\n")]
        for page in pages
    ]
    copied_parts, copied_lines = (repeated(map(hashed, texts), COPIES) for texts in (titles, bodies))
    own = [list(own_blocks(filter(None, body), copied_lines)) for body in bodies]
    return [
        Content(
            page.host,
            " | ".join(own_blocks(title, copied_parts)),
            _prose(lines),
            page.sections[Section.HEADINGS][:OUTLINE],
            "\n".join(lines)[: 2 * KEPT],
        )
        for page, title, lines in zip(pages, titles, own, strict=True)
    ]


def _prose(lines: list[str]) -> str:
    prose = "\n".join(filter(_is_prose, lines))
    return (prose if len(prose) >= ENOUGH_PROSE else "\n".join(lines))[:KEPT]


def _is_prose(line: str) -> bool:
    if len(line) <= LABEL or not _SENTENCE_END.search(line[-12:]):
        return False
    return len(line) <= SENTENCE or len(line) <= SENTENCE * (1 + sum(map(line.count, (". ", "。", "।"))))
