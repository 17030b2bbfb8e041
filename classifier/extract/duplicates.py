"""Recognising one article under several addresses, with or without small changes."""

import re
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from classifier.features.terms import terms
from classifier.page import Page, Section

SHINGLE = 3  # terms in a row
MIN_SHINGLES = 12  # shorter texts are alike by chance
BANDS = 8
SHARED_BANDS = 3  # that make a page worth comparing in full
SAME = 0.75  # the share of shingles that two copies have in common
IDENTICAL = 0.97
CLAIMED = 0.5
NEIGHBOURING = (
    12  # numbers this near one in a page's address, as in its links to other years, are not its own
)
FORM_LENGTH = 3_000  # characters; longer pages that are so alike are copies anyway

_NUMBER = re.compile(r"[0-9]{1,9}")


def shingles(page: Page) -> NDArray[np.int64]:
    """Hashes of the body's runs of terms, in no order."""
    ids = terms(page, Section.BODY).astype(np.int64)
    count = max(len(ids) - SHINGLE + 1, 0)
    hashes = np.zeros(count, np.int64)
    for offset in range(SHINGLE):
        hashes = (hashes + ids[offset : offset + count]) * 0x2545F4914F6CDD1D
    return hashes


def fingerprint(page: Page) -> list[int]:
    """The smallest hashes of a page (a bottom-k MinHash). Near-duplicates share most of theirs."""
    hashes = np.sort(shingles(page))  # several times faster than np.unique
    distinct = np.concatenate([hashes[:1], hashes[1:][hashes[1:] != hashes[:-1]]])
    return distinct[:BANDS].tolist() if len(distinct) >= MIN_SHINGLES else []


def is_copy(page: Page, other: Page, *, is_claimed: bool = False) -> bool:
    """Whether the two say the same. Within a host the titles must agree too, since templates look alike.

    `is_claimed` is for pages with one canonical address, which need less in common.
    """
    ours, theirs = np.unique(shingles(page)), np.unique(shingles(other))
    shared = len(np.intersect1d(ours, theirs, assume_unique=True))
    overlap = shared / max(len(ours) + len(theirs) - shared, 1)
    if is_claimed and (
        overlap >= CLAIMED or (page.title == other.title and shared >= SAME * min(len(ours), len(theirs)))
    ):
        return True
    if overlap >= IDENTICAL or page.host != other.host:
        return overlap >= SAME
    one, another = (set(terms(it, Section.TITLE).tolist()) for it in (page, other))
    return overlap >= SAME and (one <= another or another <= one)


def form_of(page: Page) -> int | None:
    """A hash that is shared by pages that say nothing but the numbers in their address, as empty years do."""
    numbers = [int(it) for it in _NUMBER.findall(page.url.split("/", 3)[-1])]
    if not numbers or len(body := page.sections[Section.BODY]) > FORM_LENGTH:
        return None

    def masked(found: re.Match[str]) -> str:
        return "#" if any(abs(int(found[0]) - number) <= NEIGHBOURING for number in numbers) else found[0]

    form = _NUMBER.sub(masked, f"{page.url}\n{page.title}\n{body}")
    return int.from_bytes(blake2b(form.encode(errors="replace"), digest_size=8).digest(), signed=True)
