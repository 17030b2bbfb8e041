"""A fitted method together with the tree: from probabilities to decisions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from classifier.archive import pack, unpack
from classifier.errors import InputError
from classifier.features.codes import Floats
from classifier.methods import DEFAULT_METHOD, method_class
from classifier.methods.base import Features, Growing, Method, TrainingSet
from classifier.page import DEFAULT_WEIGHTS, Example, Page, Section
from classifier.tables import WORDS_ONLY, open_table
from classifier.tables.embedding import Table
from classifier.tree import ROOT, CategoryTree

# The share of a category's probability that a child must hold for a page to go down to it.
# More stops more pages at a parent: fewer are wrong, and fewer are filed exactly.
SURE = 0.5


class Decision(NamedTuple):
    category: int
    confidence: float  # the probability that the page belongs there or below


class Model:
    """Says where in the tree a page belongs, supposing that it belongs somewhere."""

    def __init__(
        self, method_name: str, method: Method, tree: CategoryTree, table: Table | None, taught: Set[int]
    ) -> None:
        self.method_name = method_name
        self.method = method
        self.tree = tree
        self.table = table
        self._taught = taught  # the categories that have examples
        self._columns = [column for column, id in enumerate(method.categories) if id in tree]
        self.categories = [method.categories[column] for column in self._columns]
        if not self.categories:
            raise InputError("The model knows none of the present categories. Give seeds or examples.")
        self._places = {ROOT: 0} | {category.id: place for place, category in enumerate(tree, start=1)}
        self._children = {id: tree.children(id) for id in self._places}
        self._below = self._lineages()

    @classmethod
    def fit(
        cls,
        examples: Iterable[Example],
        tree: CategoryTree,
        *,
        method: str = DEFAULT_METHOD,
        table: Table | None = None,
        weights: Mapping[Section, float] = DEFAULT_WEIGHTS,
    ) -> Self:
        if not len(tree):
            raise InputError("There are no categories to learn.")
        usable = [example for example in examples if example.categories]
        fitted = method_class(method).fit(TrainingSet(usable, tree, table, weights))
        return cls(method, fitted, tree, table, {id for example in usable for id in example.categories})

    @classmethod
    def from_bytes(cls, data: bytes, tree: CategoryTree) -> Self:
        """Load a model into today's tree: removed categories are left out, and new ones get no pages."""
        state = unpack(data)
        table = open_table(state["table"])
        method = method_class(state["method"]).from_state(state["state"], table)
        return cls(state["method"], method, tree, table, set(state["taught"]))

    def to_bytes(self) -> bytes:
        table = self.table.name if self.table else WORDS_ONLY
        about = {"method": self.method_name, "table": table, "taught": sorted(self._taught)}
        return pack({**about, "state": self.method.state()})

    def features(self, pages: Sequence[Page]) -> list[Features]:
        """The pages' weighted sections, as numbers."""
        return self.method.features(pages) if pages else []

    def probabilities(self, pages: Sequence[Page]) -> Floats:
        """A row for each page and a column for each of `categories`. Rows sum to one."""
        return self._probabilities(self.features(pages))

    def classify(self, pages: Sequence[Page], best: bool = False) -> list[Decision]:
        """Go down the tree while the child is sure, or name the `best` category that has examples."""
        return self._classify(self.features(pages), best)

    def place(self, pages: Sequence[Features], admitting: Sequence[Set[int]]) -> list[Decision]:
        """Classify on-topic pages, each into a category that admits it or into a grown one."""
        decisions = self._classify(pages)
        for row, ((category, confidence), admitted) in enumerate(zip(decisions, admitting, strict=True)):
            if self.tree[category].origin == "grown" and confidence > SURE:
                continue  # it was grown from such pages, wherever they were admitted
            lineage = self.tree.lineage(category)[::-1]
            given = next((id for id in lineage if self.tree[id].origin == "given" or id in admitted), None)
            if given is None or given in admitted or not (known := admitted & self._places.keys()):
                continue
            (masses,) = self._masses(self._probabilities([pages[row]]))
            lowest = known - {step for id in known for step in self.tree.lineage(id)[:-1]}
            likeliest = max(lowest, key=lambda id: masses[self._places[id]])
            home = next((id for id in lineage if id in known), likeliest)
            decisions[row] = Decision(home, masses[self._places[home]])
        return decisions

    def _probabilities(self, pages: Sequence[Features]) -> Floats:
        if not pages:
            return np.zeros((0, len(self.categories)), np.float32)
        found = self.method.probabilities(pages)[:, self._columns] + np.float32(1e-30)
        shares: Floats = found / found.sum(axis=1, keepdims=True)
        return shares

    def _classify(self, pages: Sequence[Features], best: bool = False) -> list[Decision]:
        if isinstance(self.method, Growing):
            placed = [Decision(*self.method.place(page)[:2]) for page in pages]
            allowed = (self._taught if best else None) or self._places
            return [
                decision
                if decision.category in allowed and decision.category in self.tree
                else self.decide(self._probabilities([page]), best)[0]
                for page, decision in zip(pages, placed, strict=True)
            ]
        return self.decide(self._probabilities(pages), best)

    def decide(self, probabilities: Floats, best: bool = False) -> list[Decision]:
        if best:
            taught = np.array([id in self._taught for id in self.categories])
            columns = np.where(taught | ~taught.any(), probabilities, -1).argmax(axis=1)
            chosen = zip(probabilities, columns, strict=True)
            return [Decision(self.categories[column], float(row[column])) for row, column in chosen]
        return [list(self._descend(masses))[-1] for masses in self._masses(probabilities)]

    def descent(self, page: Page, category: int | None = None) -> list[list[tuple[int, float]]]:
        """The siblings and their probabilities, likeliest first, at each level on the way to a category.

        By default that is the one to which the page would go.
        """
        (masses,) = self._masses(self.probabilities([page]))
        parents = [ROOT, *self.tree.lineage(category or list(self._descend(masses))[-1].category)]
        levels = [[(id, masses[self._places[id]]) for id in self._children[parent]] for parent in parents]
        return [sorted(level, key=lambda sibling: -sibling[1]) for level in levels if level]

    def deciding_terms(self, page: Page, category: int, count: int = 8) -> list[tuple[str, float]]:
        """The words of a page that speak most for a category, as the page spells them."""
        below = set(self.tree.subtree(category))
        columns = [column for column, id in enumerate(self.method.categories) if id in below]
        evidence = self.method.evidence(page, columns) if columns else {}
        return [(word, weight) for word, weight in Counter(evidence).most_common(count) if weight > 0]

    def _lineages(self) -> csr_array:
        """Ones where a column (across) is the category at a place (down), or below it."""
        cells = [
            (self._places[step], column)
            for column, id in enumerate(self.categories)
            for step in (ROOT, *self.tree.lineage(id))
        ]
        shape = len(self._places), len(self.categories)
        return csr_array((np.ones(len(cells), np.float32), tuple(zip(*cells, strict=True))), shape)

    def _masses(self, probabilities: Floats) -> list[list[float]]:
        """For each page, the probability of each category together with all below it."""
        masses: list[list[float]] = np.minimum(self._below @ probabilities.T, 1).T.tolist()
        return masses

    def _descend(self, masses: list[float]) -> Iterator[Decision]:
        at = Decision(ROOT, 1.0)
        while children := self._children[at.category]:
            child = max(children, key=lambda id: masses[self._places[id]])
            mass = masses[self._places[child]]
            if at.category != ROOT and mass <= SURE * at.confidence:
                return
            yield (at := Decision(child, mass))
