"""Blocks of text that a host repeats on its pages: menus, notices and footers in any markup."""

from collections import deque
from collections.abc import Iterable, Set
from zlib import crc32

import numpy as np

from classifier.codes import Ids
from classifier.page import EXTRACTED, Page, Section

MEMORY = 12  # recent pages of a host that a new one is compared with
REPEATS = 2  # of them that must hold a block before it counts as the host's and not the page's
MAX_BLOCKS = 2_000  # remembered from one page: its start and end, where templates are
MAX_TEMPLATE = 3_000  # blocks known for one host

_OWN = (Section.TITLE, Section.H1)
_STRIPPED = tuple(section for section in EXTRACTED if section is not Section.TITLE)


class Template:
    """What one host has been seen to repeat."""

    def __init__(self, known: Iterable[int] = ()) -> None:
        self.blocks = set(known)
        self._recent: deque[Ids] = deque(maxlen=MEMORY)

    def learn(self, page: Page) -> set[int]:
        """Look at one more page, and return the blocks that it newly shows to be repeated."""
        lines = page.sections[Section.BODY].split("\n")
        lines = lines[: MAX_BLOCKS // 2] + lines[MAX_BLOCKS // 2 :][-MAX_BLOCKS // 2 :]
        lines += [page.sections[Section.DESCRIPTION], page.sections[Section.KEYWORDS]]
        self._recent.append(np.fromiter(set(_hashes(filter(None, lines))) - self.blocks, np.uint32))
        hashes, counts = np.unique(np.concatenate(self._recent), return_counts=True)
        # A table of contents repeats a page's heading, which stays that page's own.
        own = _hashes(line for section in _OWN for line in page.sections[section].split("\n"))
        new = set(hashes[counts > REPEATS].tolist()) - self.blocks - set(own)
        if len(self.blocks) >= MAX_TEMPLATE:
            return set()
        self.blocks |= new
        return new


def without_blocks(page: Page, blocks: Set[int]) -> Page:
    """The page less these blocks; the very same page if it has none of them."""
    if not blocks:
        return page
    kept: dict[Section, str] = {section: _strip(page.sections[section], blocks) for section in _STRIPPED}
    if all(len(text) == len(page.sections[section]) for section, text in kept.items()):
        return page
    return Page.build(page.url, {**page.sections, **kept}, page.links)


def _strip(text: str, blocks: Set[int]) -> str:
    return "\n".join([line for line in text.split("\n") if crc32(line.encode()) not in blocks])


def _hashes(lines: Iterable[str]) -> Iterable[int]:
    return map(crc32, map(str.encode, lines))
