"""Taking a few items that stand for many."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def spread(items: Sequence[T], count: int) -> list[T]:
    """Up to `count` items, at even steps from the first on."""
    count = min(count, len(items))
    return [items[turn * len(items) // count] for turn in range(count)]


def spaced_out(members: Sequence[int], count: int) -> list[int]:
    """Up to `count` members from all over a group but its fringe, given the most typical first."""
    return spread(members[: max(len(members) * 4 // 5, count)], count)
