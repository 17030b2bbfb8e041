"""What the user asked for: their examples, the names in their tree, and what is therefore not asked for."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from typing import Self

import numpy as np

from classifier.codes import Floats, unit
from classifier.embedding import Table
from classifier.features import terms, vectors
from classifier.page import Example, Page, Section
from classifier.relevance.general_topics import GENERAL_TOPICS
from classifier.tree import CategoryTree

MAX_EXAMPLES = 700  # fitting is cubic in the pages, and a topic's outline is clear long before this
MAX_NAMES = 400
NEAR = 0.6  # a general topic this close, next to the closest, is part of the user's and no foil for it


@dataclass(frozen=True, slots=True)
class Brief:
    examples: list[Page]
    names: list[Page]  # of the categories, with their descriptions
    foils: list[Page]  # general topics that are not the user's
    counterexamples: list[Page]

    @classmethod
    def of(
        cls,
        examples: Sequence[Example],
        tree: CategoryTree,
        table: Table | None,
        *,
        counterexamples: Sequence[Page] = (),
        within: Collection[int] | None = None,
    ) -> Self:
        """`within` narrows the topic to some categories; the other examples then speak against it."""
        wanted = {it.id for it in tree if it.origin == "given"} if within is None else set(within)
        groups: defaultdict[int, list[Page]] = defaultdict(list)
        others: defaultdict[int, list[Page]] = defaultdict(list)
        for example in examples:
            ours = [id for id in example.categories if within is None or id in wanted]
            (groups if ours else others)[(ours or example.categories)[0]].append(example.page)
        named = [id for id in sorted(wanted) if _speaks_for_topic(tree, id, id in groups)]
        named = sorted(named, key=lambda id: len(tree.lineage(id)))[:MAX_NAMES]
        names = {id: _name_page(tree[id].name, tree[id].description) for id in named}
        chosen = _in_turns(groups.values(), MAX_EXAMPLES)
        subjects = [[name, *groups[id][:20]] for id, name in names.items()]
        against = [*counterexamples[-MAX_NAMES:], *_in_turns(others.values(), MAX_NAMES // 2)]
        return cls(chosen, list(names.values()), _foils(subjects, chosen, table), against)

    @property
    def breadth(self) -> float:
        """The share of all subjects that the topic takes in."""
        return 1 - len(self.foils) / len(GENERAL_TOPICS)


@cache
def general_pages() -> list[Page]:
    return [_name_page(name, words) for name, words in GENERAL_TOPICS.items()]


def _speaks_for_topic(tree: CategoryTree, id: int, has_examples: bool) -> bool:
    """Birds and Plants make all of Biology the topic; Birds alone does not."""
    children = [child for child in tree.children(id) if tree[child].origin == "given"]
    return has_examples or len(children) != 1


def _name_page(name: str, description: str) -> Page:
    return Page.build("", {Section.TITLE: name, Section.BODY: f"{name}\n{description}"})


def _in_turns(groups: Collection[list[Page]], count: int) -> list[Page]:
    return [page for turn in zip_longest(*groups) for page in turn if page][:count]


def _foils(subjects: list[list[Page]], examples: list[Page], table: Table | None) -> list[Page]:
    general = general_pages()
    if table is None:
        ours = {term for subject in subjects for term in terms(subject[0], Section.BODY).tolist()}
        return [page for page in general if ours.isdisjoint(terms(page, Section.BODY).tolist())]

    def centre(pages: Sequence[Page]) -> Floats:
        return unit(np.mean([vectors(page, table) for page in pages], axis=(0, 1)))

    # A name counts as much as all of its examples, since a few of them may be odd.
    centres = [centre(subject[:1]) + centre(subject[1:] or subject) for subject in subjects]
    closeness = np.stack(centres or [centre(examples)]) @ np.stack([centre([page]) for page in general]).T
    overall = closeness.mean(axis=0)
    is_ours = (overall > NEAR * overall.max()) | (closeness >= 0.9 * closeness.max(axis=1)[:, None]).any(
        axis=0
    )
    return [page for page, taken in zip(general, is_ours, strict=True) if not taken]
