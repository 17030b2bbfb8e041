"""What growth is given, and what it gives back."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from math import sqrt

from classifier.page import Page
from classifier.tables.embedding import Table
from classifier.tree import CategoryTree

# The pages that a new category needs rise with the root of the directory's size, so the tree stays small.
SMALLEST = 0.2  # times that root
LEAST_PAGES = 8  # in any directory, at the usual eagerness


@dataclass(frozen=True)
class Survey:
    """A sample of a directory. A page is referred to by its place in `pages`."""

    tree: CategoryTree
    pages: Sequence[Page]
    filed: Mapping[int, int]  # the category of each page that may be moved
    examples: Mapping[int, Sequence[int]]  # by category
    listed: int  # how many pages the whole directory has
    declined: Sequence[Set[int]] = ()  # the pages of each category that the user removed or merged away
    table: Table | None = None
    declined_names: Sequence[str] = ()
    seen: Set[int] = frozenset()  # the pages that an earlier look has been through
    unnamed: int | None = None  # the category of bare URLs, whose name is only a guess

    def least_size(self, eagerness: float) -> int:
        """How many of these pages a new category needs."""
        return max(round(max(LEAST_PAGES, SMALLEST * sqrt(len(self.pages))) / sqrt(eagerness)), 4)


@dataclass
class Proposal:
    name: str
    members: list[int]  # the most typical first; those of its children too
    terms: list[str]
    children: list["Proposal"] = field(default_factory=list)
