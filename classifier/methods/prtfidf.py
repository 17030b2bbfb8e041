"""Single-path PrTFIDF with growth, from Nachtnebl (2012). Equation numbers are those of the thesis."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import log1p
from statistics import fmean, pstdev
from typing import NamedTuple, Self

import numpy as np

from classifier.archive import State
from classifier.features.codes import Floats
from classifier.features.terms import Bag
from classifier.features.vocabulary import NO_IDS, by_word, document_frequencies, look_up, mix
from classifier.features.weights import named_weights
from classifier.methods.base import Features, Placement, TrainingSet
from classifier.methods.phrases import STEMS, well_grained
from classifier.page import Page, Section
from classifier.tables.embedding import Table
from classifier.tree import ROOT, CategoryTree

UNIQUE = 1 - 1e-5  # a uniqueness of 1, but for rounding
SAMPLE_STEP = 4  # the thresholds come from a quarter of each category's examples

_NOTHING = Bag(NO_IDS, np.zeros(0, np.float32))


@dataclass
class Node:
    parent: int
    count: int = 0  # Cnt(N)
    own: Bag = _NOTHING  # P(w|N); a term that the node lacks counts as zero, or none would be unique
    # The rest follows from these by propagation.
    children: list[int] = field(default_factory=list)
    total: int = 0  # Cnt(T)
    propagated: Bag = _NOTHING  # P(w|T)
    own_share: float = 0  # P(N|T)
    share: float = 1  # P(SubT|T), in the parent's tree


class Step(NamedTuple):
    category: int
    confidence: float  # its share of the siblings' scores, times that of each step before


class Hierarchy:
    """The tree with its terms propagated from the leaves to the root."""

    def __init__(self, nodes: dict[int, Node]) -> None:
        """The nodes come each before its children."""
        self.nodes = {ROOT: Node(ROOT), **nodes}
        for id, node in nodes.items():
            self.nodes[node.parent].children.append(id)
        for id in reversed(self.nodes):
            self._propagate(self.nodes[id])

    @classmethod
    def build(cls, bags: Mapping[int, Sequence[Bag]], tree: CategoryTree) -> Self:
        counts = {id: mix(each, [1] * len(each)) for id, each in bags.items()}
        vocabulary = len(document_frequencies(list(counts.values())).ids)
        nodes = {step: Node(tree[step].parent) for id in bags for step in tree.lineage(id)}
        for id, (ids, frequencies) in counts.items():
            nodes[id].count = len(bags[id])
            nodes[id].own = Bag(ids, (1 + frequencies) / (vocabulary + frequencies.sum()))  # 3.9
        return cls(nodes)

    def _propagate(self, node: Node) -> None:
        children = [self.nodes[id] for id in node.children]
        node.total = node.count + sum(child.total for child in children)
        whole = log1p(node.count) + sum(log1p(child.total) for child in children)
        node.own_share = log1p(node.count) / whole  # 3.11
        for child in children:
            child.share = log1p(child.total) / whole  # 3.10
        bags = [node.own, *(child.propagated for child in children)]
        shares = [node.own_share, *(child.share for child in children)]
        node.propagated = mix(bags, shares) if children else node.own  # 3.8

    def lineage(self, id: int) -> list[int]:
        return [] if id == ROOT else [*self.lineage(self.nodes[id].parent), id]

    def uniqueness(self, parent: int, page: Bag) -> Floats:
        """Equation 3.12: a row for each child, and a column for each of the page's terms."""
        node = self.nodes[parent]
        children = [self.nodes[id] for id in node.children]
        below = np.stack([look_up(child.propagated, page.ids) * child.share for child in children])
        return _ratio(below, below.sum(axis=0) + look_up(node.own, page.ids) * node.own_share)

    def path(self, page: Bag) -> Iterator[Step]:
        """From the top to a leaf, each time to the child whose unique terms are most of the page."""
        step = Step(ROOT, 1)
        while children := self.nodes[step.category].children:
            uniqueness = self.uniqueness(step.category, page)
            scores = (uniqueness >= UNIQUE) @ page.counts
            if not scores.any():  # the thesis does not say what then; shared terms are better than chance
                scores = uniqueness @ page.counts + 1e-9
            best = int(scores.argmax())
            yield (step := Step(children[best], step.confidence * float(scores[best] / scores.sum())))

    def contributions(self, ids: Sequence[int], page: Bag) -> Floats:
        """The summands of equation 3.7: a row for each category, and a column for each of the page's terms.

        P(c) is the weight with which a category's own terms reach the root, so the denominator is P(w|root).
        """
        joint = np.stack([look_up(self.nodes[id].own, page.ids) * self._prior(id) for id in ids])
        everywhere = look_up(self.nodes[ROOT].propagated, page.ids)
        return _ratio(joint, everywhere) * _ratio(page.counts, page.counts.sum())

    def scores(self, ids: Sequence[int], page: Bag) -> Floats:
        scores: Floats = self.contributions(ids, page).sum(axis=1)
        return scores

    def _prior(self, id: int) -> float:
        shares = [self.nodes[step].share for step in self.lineage(id)]
        return self.nodes[id].own_share * float(np.prod(shares))

    def filled_below(self, id: int) -> list[int]:
        """The nearest categories below this one that have pages of their own."""
        children = self.nodes[id].children
        return [
            it
            for child in children
            for it in ([child] if self.nodes[child].count else self.filled_below(child))
        ]

    def absorb(self, page: Bag, lineage: Sequence[int]) -> None:
        """Merge a page into the last category of a lineage (3.17), and propagate along that path alone."""
        for parent, id in zip([ROOT, *lineage], lineage, strict=False):
            if id not in self.nodes:
                self.nodes[id] = Node(parent)
                self.nodes[parent].children.append(id)
        node = self.nodes[lineage[-1]]
        sizes = np.array([len(node.own.ids), len(page.ids)], np.float32)
        frequencies = Bag(page.ids, _ratio(page.counts, page.counts.sum()))
        node.own = mix([node.own, frequencies], _ratio(sizes, sizes.sum()).tolist())
        node.count += 1
        for id in reversed([ROOT, *self.lineage(lineage[-1])]):
            self._propagate(self.nodes[id])


@dataclass
class PrTfidf:
    hierarchy: Hierarchy
    weights: Mapping[Section, float]
    thresholds: tuple[float, float]  # B and D

    @classmethod
    def fit(cls, training: TrainingSet) -> Self:
        bags = defaultdict(list)
        for example in training.with_names():
            bag = well_grained(example.page, training.weights)
            for id in example.categories:
                bags[id].append(bag)
        return cls(Hierarchy.build(bags, training.tree), training.weights, _thresholds(bags, training.tree))

    @classmethod
    def from_state(cls, state: State, table: Table | None) -> Self:
        nodes = {id: Node(parent, count, Bag(*own)) for id, parent, count, own in state["nodes"]}
        weights = named_weights(state["weights"])
        return cls(Hierarchy(nodes), weights, tuple(state["thresholds"]))

    def state(self) -> State:
        nodes = [(id, it.parent, it.count, it.own) for id, it in self.hierarchy.nodes.items() if id != ROOT]
        return {"nodes": nodes, "weights": dict(self.weights), "thresholds": self.thresholds}

    @property
    def categories(self) -> list[int]:
        return [id for id, node in self.hierarchy.nodes.items() if node.count]

    def features(self, pages: Sequence[Page]) -> list[Features]:
        return [Features([well_grained(page, self.weights)]) for page in pages]

    def probabilities(self, pages: Sequence[Features]) -> Floats:
        """Equation 3.7 for every category, on the path or off it."""
        ids = self.categories
        scores = np.stack([self.hierarchy.scores(ids, *page.bags) for page in pages])
        return _ratio(scores + 1e-9, (scores + 1e-9).sum(axis=1, keepdims=True))

    def evidence(self, page: Page, columns: Sequence[int]) -> Mapping[str, float]:
        bag, ids = well_grained(page, self.weights), self.categories
        contributions = self.hierarchy.contributions([ids[column] for column in columns], bag)
        return by_word(page, bag.ids, contributions.sum(axis=0), STEMS)

    def place(self, page: Features) -> Placement:
        hierarchy, bag = self.hierarchy, page.bags[0]
        steps = [step for step in hierarchy.path(bag) if hierarchy.nodes[step.category].count]
        scores = hierarchy.scores([step.category for step in steps], bag)
        (id, confidence), score = steps[scores.argmax()], float(scores.max())
        least, greatest_lead = self.thresholds
        if score < least:  # 3.15
            return Placement(id, confidence, score, "depth")
        below = hierarchy.filled_below(id)
        if below and score - hierarchy.scores(below, bag).max() > greatest_lead:  # 3.16
            return Placement(id, confidence, score, "breadth")
        return Placement(id, confidence, score, None)

    def absorb(self, page: Features, category: int, tree: CategoryTree) -> None:
        self.hierarchy.absorb(page.bags[0], tree.lineage(category))


def _thresholds(bags: Mapping[int, Sequence[Bag]], tree: CategoryTree) -> tuple[float, float]:
    """Equations 3.13 and 3.14, from a sample that is scored without having been learnt.

    The thesis scores pages that were learnt. Their own phrases then lift B above almost any new page.
    """
    samples = {id: each[1::SAMPLE_STEP] for id, each in bags.items() if len(each) > 1}
    if not samples:
        return 0, 1  # nothing says how well a page should fit, so none fits too badly
    rest = {
        id: [bag for place, bag in enumerate(each) if place % SAMPLE_STEP != 1] for id, each in bags.items()
    }
    hierarchy = Hierarchy.build(rest, tree)
    means = [fmean(hierarchy.scores([id], bag)[0] for bag in sample) for id, sample in samples.items()]
    return fmean(means) - pstdev(means), 2 * pstdev(means)


def _ratio(parts: Floats, wholes: Floats | np.float32) -> Floats:
    """Nothing is no share of nothing."""
    return np.divide(parts, np.maximum(wholes, 1e-30), dtype=np.float32)
