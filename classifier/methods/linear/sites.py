"""Keeping a site's boilerplate from passing for a sign of its examples' category."""

from collections import defaultdict
from collections.abc import Sequence, Set

from classifier.extract.boilerplate import (
    blocks_of,
    hashed,
    own_blocks,
    repeated,
    title_parts,
    without_blocks,
)
from classifier.page import Example, Page, Section

SITE_WIDE = 1 / 3  # of a host's examples have a block, and at least two, if it is the host's
NOTICE = 40  # characters; among pages with no host, a shorter repeat may be the topic's, like "Ingredients"
CLUTTER = 0.1  # of the text
START = 500  # characters
SAMPLE = 60  # examples of a host that are compared


def repeated_blocks(examples: Sequence[Example]) -> dict[str, set[int]]:
    """By host, the hashes of the blocks and parts of titles that its examples repeat."""
    groups = defaultdict(list)
    for example in examples:
        groups[example.page.host, () if example.page.host else example.categories].append(example.page)
    found: defaultdict[str, set[int]] = defaultdict(set)
    for (host, _), pages in groups.items():
        sample = pages[:: len(pages) // SAMPLE + 1]
        distinct = {frozenset([*blocks_of(it), *title_parts(it.sections[Section.TITLE])]) for it in sample}
        hashes = (hashed(block for block in blocks if host or len(block) >= NOTICE) for blocks in distinct)
        found[host] |= repeated(hashes, max(SITE_WIDE * len(distinct), 2))
    return {host: blocks for host, blocks in found.items() if blocks}


def without_boilerplate(page: Page, blocks: Set[int]) -> Page:
    """The page less these blocks, unless they are all that it has."""
    stripped = without_blocks(page, blocks)
    return stripped if stripped.sections[Section.BODY] else page


def is_cluttered(page: Page, blocks: Set[int]) -> bool:
    """Whether these blocks are enough of the page, or of its start, to read it again without them."""
    body = page.sections[Section.BODY]
    return bool(blocks) and any(
        len("\n".join(own_blocks(part.split("\n"), blocks))) < (1 - CLUTTER) * len(part)
        for part in (body[:START], body)
    )


def without_site_name(page: Page, blocks: Set[int]) -> Page:
    parts = title_parts(page.sections[Section.TITLE])
    own = own_blocks(parts, blocks)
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
