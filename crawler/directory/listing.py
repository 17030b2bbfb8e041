"""The part of a directory that is shown or exported, and the order of its entries."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import nlargest
from itertools import count
from typing import NamedTuple

from classifier.features.accents import fold
from classifier.tree import ROOT
from crawler.store import entries as store
from crawler.store.categories import load_tree
from crawler.store.database import Database
from crawler.store.entries import Entry, Least
from crawler.store.state import ENTRIES, TITLES

DEFAULT_TITLE = "Web directory"
PER_SITE = 3  # entries that a site gets before every other has had its turn: more is deeper, fewer is wider
STRETCH = 10_000  # entries among which hosts take turns: more mixes a huge category better, but slower

_LEADING_MARKS = re.compile(r"^[\W_]+")


class Branch(NamedTuple):
    path: str
    origin: str
    pages: int  # directly here
    total: int  # here and below


class Listing:
    """One branch of the tree, or all of it, with the entries that are sure enough."""

    def __init__(
        self,
        db: Database,
        *,
        branch: str = "",
        min_confidence: float = 0,
        min_relevance: float = 0,
        title: str = "",
        keep_empty: bool = True,
    ) -> None:
        self.keep_empty = keep_empty
        self.db = db
        self.noun = ENTRIES.get(db).removesuffix("s")  # for an entry: page or site
        self.least = Least(min_confidence, min_relevance)
        self.tree = load_tree(db)
        self.branch = self.tree.find(branch) if branch else ROOT
        tops = self.tree.children(ROOT)
        # A front page that offers one choice wastes a click.
        self.front = tops[0] if self.branch == ROOT and len(tops) == 1 else self.branch
        title = title or TITLES.get(db).get(str(self.branch), "")
        self.title = title or (self.tree[self.front].name if self.front else DEFAULT_TITLE)
        self.counts = Counter(store.entry_counts(db, self.least))  # directly in each category
        self.totals = self.counts.copy()  # there and below
        for category in reversed(list(self.tree)):
            self.totals[category.parent] += self.totals[category.id]

    def __len__(self) -> int:
        return self.totals[self.branch]

    def children(self, id: int) -> list[int]:
        shown = (child for child in self.tree.children(id) if self.keep_empty or self.totals[child])
        return sorted(shown, key=lambda child: self.tree[child].name.casefold())

    def largest(self, categories: list[int], number: int) -> list[int]:
        """Those of these categories that have the most entries, in the order given."""
        chosen = set(nlargest(number, categories, key=self.totals.__getitem__))
        return [id for id in categories if id in chosen]

    def trail(self, id: int) -> str:
        """A category's path as readers see it, which starts below the front page."""
        steps = self.tree.lineage(id)[len(self.tree.lineage(self.front)) :] or [id]
        return " › ".join(self.tree[step].name for step in steps)

    def categories(self, top: int | None = None) -> Iterator[int]:
        """The branch in alphabetical order, each category before its children."""
        top = self.branch if top is None else top
        if top != ROOT:
            yield top
        for child in self.children(top):
            yield from self.categories(child)

    def best(self, category: int, limit: int = -1) -> Iterator[Entry]:
        return store.best_entries(self.db, category, self.least, limit)

    def entries(self) -> Iterator[Entry]:
        """Every entry, without holding them in memory."""
        for category in self.categories():
            yield from self.best(category)

    def latest(self, limit: int) -> list[Entry]:
        """The entries that were listed last; of those that came together, the best."""
        return store.load_entries(
            self.db, store.latest_ids(self.db, list(self.categories()), self.least, limit)
        )

    def origin(self) -> str:
        """What tells this directory from others, and never changes."""
        return store.first_url(self.db)

    def branches(self) -> list[Branch]:
        tree = self.tree
        return [
            Branch(tree.path(id), tree[id].origin, self.counts[id], self.totals[id])
            for id in self.categories()
        ]

    def ordered(self, category: int, order: str) -> list[int]:
        """A category's ids by "title" or by "date"."""
        if order == "date":
            return store.newest_ids(self.db, category, self.least)
        titles = store.titles(self.db, category, self.least)
        return sorted(titles, key=lambda id: _LEADING_MARKS.sub("", fold(titles[id])))

    def varied(self, category: int, stretch: int = 0) -> list[int]:
        """One stretch of a category's ids: best first, but hosts take turns so that none fills a page."""
        hosts = store.best_hosts(self.db, category, self.least, STRETCH, stretch * STRETCH)
        seen: defaultdict[str, Iterator[int]] = defaultdict(count)
        turns: defaultdict[int, list[int]] = defaultdict(list)
        for id, host in hosts.items():
            turns[next(seen[host]) // PER_SITE].append(id)
        return [id for turn in turns.values() for id in turn]
