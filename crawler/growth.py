"""Growing the tree from the pages that are listed so far."""

from typing import TYPE_CHECKING

from crawler.store.database import Database

if TYPE_CHECKING:
    from crawler.judge import Judge


def grow(db: Database, judge: "Judge", eagerness: float = 1.0) -> list[int]:
    """Add the categories that the listed pages call for, and return their ids. No rule proposes any yet."""
    return []
