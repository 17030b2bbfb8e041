"""What every method can do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from classifier.archive import State
from classifier.features.codes import Floats
from classifier.features.terms import Bag
from classifier.page import Example, Page, Section
from classifier.tables.embedding import Table
from classifier.tree import CategoryTree

Truth = NDArray[np.bool_]  # a row for each example, a column for each category


@dataclass(frozen=True)
class TrainingSet:
    """Everything that a method learns from."""

    examples: Sequence[Example]
    tree: CategoryTree
    table: Table | None
    weights: Mapping[Section, float]

    def with_names(self) -> list[Example]:
        """The examples, and for each leaf that has none its name and description in their stead."""
        taught = {id for example in self.examples for id in example.categories}
        bare = [it.id for it in self.tree if it.id not in taught and not self.tree.children(it.id)]
        return [*self.examples, *(Example(name_page(self.tree, id), (id,)) for id in bare)]


class Features(NamedTuple):
    """A page as one method sees it, with its sections weighted."""

    bags: Sequence[Bag] = ()
    meanings: Floats = np.zeros(0, np.float32)


class Method(Protocol):
    @property
    def categories(self) -> list[int]:
        """The ids of the categories that it can tell, in the order of its columns."""

    @classmethod
    def fit(cls, training: TrainingSet) -> Self: ...

    @classmethod
    def from_state(cls, state: State, table: Table | None) -> Self: ...

    def state(self) -> State: ...

    def features(self, pages: Sequence[Page]) -> list[Features]: ...

    def probabilities(self, pages: Sequence[Features]) -> Floats:
        """A row for each page, which sums to one."""

    def evidence(self, page: Page, columns: Sequence[int]) -> Mapping[str, float]:
        """How much each of the page's words speaks for these columns and against the rest."""


class Placement(NamedTuple):
    category: int
    confidence: float
    score: float  # how well the page fits there, on the scale of the method's thresholds
    expansion: Literal["depth", "breadth"] | None  # why the page needs a new child of that category


@runtime_checkable
class Growing(Method, Protocol):
    """A method that walks the tree itself, says when a page needs a new category, and learns page by page."""

    @property
    def thresholds(self) -> tuple[float, float]:
        """A score below the first asks for depth; a lead over the children above the second, for breadth."""

    def place(self, page: Features) -> Placement: ...

    def absorb(self, page: Features, category: int, tree: CategoryTree) -> None:
        """Learn that the page belongs to this category, which may be new to the tree."""


def truth_of(examples: Sequence[Example], categories: Sequence[int]) -> Truth:
    columns = {id: column for column, id in enumerate(categories)}
    truth = np.zeros((len(examples), len(categories)), bool)
    for row, example in zip(truth, examples, strict=True):
        row[[columns[id] for id in example.categories]] = True
    return truth


def name_page(tree: CategoryTree, id: int) -> Page:
    """A page that says what a category is called, what it is under, and how it is described."""
    category = tree[id]
    return Page.from_text(
        f"{tree.path(id)}\n\n{category.name}\n\n{category.description}", title=category.name
    )


def posterior(log_joint: Floats) -> Floats:
    """Turn each row of log scores into probabilities that sum to one."""
    # A long page scores far below -745, where exp() underflows to zero.
    weights = np.exp(log_joint - log_joint.max(axis=-1, keepdims=True))
    probabilities: Floats = (weights / weights.sum(axis=-1, keepdims=True)).astype(np.float32)
    return probabilities
