"""Keeping a site's furniture from passing for a sign of its examples' category."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from zlib import crc32

from classifier.boilerplate import without_blocks
from classifier.page import Example, Page, Section

SITE_WIDE = 1 / 3  # of a host's examples have a block, and at least two, if it is the host's
NOTICE = 40  # characters; among pages with no host, a shorter repeat may be the topic's, like "Ingredients"
CLUTTER = 0.1  # of the text
START = 500  # characters
SAMPLE = 60  # examples of a host that are compared

_TITLE_BREAK = re.compile(r"\s+[|·•»:–—-]+\s+|\s*[|｜]\s*")


def repeated_blocks(examples: Sequence[Example]) -> dict[str, set[int]]:
    """By host, the hashes of the blocks and parts of titles that its examples repeat."""
    groups = defaultdict(list)
    for example in examples:
        groups[example.page.host, () if example.page.host else example.categories].append(example.page)
    repeated: dict[str, set[int]] = {}
    for (host, _), pages in groups.items():
        sample = pages[:: len(pages) // SAMPLE + 1]
        distinct = {frozenset(_blocks(page)) for page in sample}
        counts = Counter(block for blocks in distinct for block in blocks if host or len(block) >= NOTICE)
        least = max(SITE_WIDE * len(distinct), 2)
        if found := {_hash(block) for block, count in counts.items() if count >= least}:
            repeated.setdefault(host, set()).update(found)
    return repeated


def without_furniture(page: Page, blocks: Set[int]) -> Page:
    """The page less these blocks, unless they are all that it has."""
    stripped = without_blocks(page, blocks)
    return stripped if stripped.sections[Section.BODY] else page


def is_cluttered(page: Page, blocks: Set[int]) -> bool:
    """Whether these blocks are enough of the page, or of its start, to read it again without them."""
    body = page.sections[Section.BODY]
    return bool(blocks) and any(
        sum(len(line) for line in part.split("\n") if _hash(line) in blocks) > CLUTTER * len(part)
        for part in (body[:START], body)
    )


def without_site_name(page: Page, blocks: Set[int]) -> Page:
    parts = _TITLE_BREAK.split(page.sections[Section.TITLE])
    own = [part for part in parts if _hash(part) not in blocks]
    if len(own) == len(parts):
        return page
    return Page(page.url, {**page.sections, Section.TITLE: " - ".join(own)})


def hosts_give_it_away(examples: Sequence[Example]) -> bool:
    """Whether most examples share their host with others, all of the same categories."""
    filed = defaultdict(list)
    for example in examples:
        filed[example.page.host].append(example.categories)
    telling = [len(each) for host, each in filed.items() if host and len(each) > 1 and len(set(each)) == 1]
    return sum(telling) > len(examples) / 2


def _blocks(page: Page) -> list[str]:
    sections = page.sections
    meta = [sections[Section.DESCRIPTION], sections[Section.KEYWORDS]]
    return [
        *filter(
            None, [*sections[Section.BODY].split("\n"), *meta, *_TITLE_BREAK.split(sections[Section.TITLE])]
        )
    ]


def _hash(block: str) -> int:
    return crc32(block.encode(errors="replace"))
