"""What every method can do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from classifier.archive import State
from classifier.codes import Floats
from classifier.embedding import Table
from classifier.page import Example, Page, Section
from classifier.tree import CategoryTree


@dataclass(frozen=True)
class Lesson:
    """Everything that a method learns from."""

    examples: Sequence[Example]
    tree: CategoryTree
    table: Table | None
    weights: Mapping[Section, float]


class Method(Protocol):
    @property
    def categories(self) -> list[int]:
        """The ids of the categories that it can tell, in the order of its columns."""

    @classmethod
    def fit(cls, lesson: Lesson) -> Self: ...

    @classmethod
    def from_state(cls, state: State, table: Table | None) -> Self: ...

    def state(self) -> State: ...

    def probabilities(self, pages: Sequence[Page]) -> Floats:
        """A row for each page, which sums to one."""

    def evidence(self, page: Page, columns: Sequence[int]) -> Mapping[int, float]:
        """How much each of the page's terms, by id, speaks for these columns and against the rest."""


def posterior(log_joint: Floats) -> Floats:
    """Turn each row of log scores into probabilities that sum to one."""
    # A long page scores far below -745, where exp() underflows to zero.
    weights = np.exp(log_joint - log_joint.max(axis=-1, keepdims=True))
    probabilities: Floats = (weights / weights.sum(axis=-1, keepdims=True)).astype(np.float32)
    return probabilities
