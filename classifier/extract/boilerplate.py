"""Blocks of text that a host repeats on its pages: menus, notices and footers in any markup."""

import re
from collections import deque
from collections.abc import Iterable, Set
from zlib import crc32

import numpy as np

from classifier.features.codes import Ids
from classifier.page import EXTRACTED, Page, Section

MEMORY = 12  # recent pages of a host that a new one is compared with
REPEATS = 2  # of them that must hold a block before it counts as the host's and not the page's
MAX_BLOCKS = 2_000  # remembered from one page: its start and end, where templates are
MAX_TEMPLATE = 3_000  # blocks known for one host

_IN_TITLE = "\n"  # before a part of a title, which is thus never taken for a block of text
_OWN = (Section.TITLE, Section.H1)
_STRIPPED = tuple(section for section in EXTRACTED if section is not Section.TITLE)
_TITLE_BREAK = re.compile(r"\s+[-–—·•»«>/~:]+\s+|:+\s+|\s*[|｜]\s*|_(?=[^\x00-\x7f])")


class Template:
    """What one host has been seen to repeat, as its pages arrive."""

    def __init__(self, known: Iterable[int] = ()) -> None:
        self.blocks = set(known)
        self._recent: deque[Ids] = deque(maxlen=MEMORY)

    def learn(self, page: Page) -> set[int]:
        """Look at one more page, and return the blocks that it newly shows to be repeated."""
        if len(self.blocks) >= MAX_TEMPLATE:
            return set()
        names = (_IN_TITLE + part for part in title_parts(page.sections[Section.TITLE]))
        self._recent.append(hashed([*blocks_of(page), *names]))
        # A table of contents repeats a page's heading, which stays that page's own.
        own = hashed(line for section in _OWN for line in page.sections[section].split("\n"))
        new = repeated(self._recent, REPEATS + 1).difference(self.blocks, own.tolist())
        self.blocks |= new
        return new


def blocks_of(page: Page) -> list[str]:
    """Those that may be boilerplate: the start and end of the body, and the metadata."""
    lines, half = page.sections[Section.BODY].split("\n"), MAX_BLOCKS // 2
    meta = page.sections[Section.DESCRIPTION], page.sections[Section.KEYWORDS]
    return [*lines[:half], *lines[half:][-half:], *meta]


def title_parts(title: str) -> list[str]:
    """A site's name is usually one of them."""
    return _TITLE_BREAK.split(title)


def title_spans(title: str) -> list[slice]:
    edges = [0, *(at for found in _TITLE_BREAK.finditer(title) for at in found.span()), len(title)]
    return list(map(slice, edges[::2], edges[1::2]))


def is_site_name(text: str, boilerplate: Set[int]) -> bool:
    """Whether a host repeats this in its titles."""
    return not own_blocks([_IN_TITLE + text], boilerplate)


def hashed(blocks: Iterable[str]) -> Ids:
    return np.fromiter({crc32(block.encode(errors="replace")) for block in blocks if block}, np.uint32)


def repeated(pages: Iterable[Ids], least: float) -> set[int]:
    """The blocks that at least so many of these hashed pages have."""
    hashes, counts = np.unique(np.concatenate([hashed([]), *pages]), return_counts=True)
    return set(hashes[counts >= least].tolist())


def own_blocks(blocks: Iterable[str], boilerplate: Set[int]) -> list[str]:
    return [block for block in blocks if crc32(block.encode(errors="replace")) not in boilerplate]


def without_blocks(page: Page, blocks: Set[int]) -> Page:
    """The page less these blocks; the very same page if it has none of them."""
    if not blocks:
        return page
    kept: dict[Section, str] = {
        section: "\n".join(own_blocks(page.sections[section].split("\n"), blocks)) for section in _STRIPPED
    }
    if all(len(text) == len(page.sections[section]) for section, text in kept.items()):
        return page
    return Page.build(page.url, {**page.sections, **kept}, page.links)
