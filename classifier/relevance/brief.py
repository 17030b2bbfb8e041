"""What the user asked for: their examples, the names in their tree, and what is therefore not asked for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, zip_longest
from typing import Self

from classifier.embedding import Table
from classifier.features import terms
from classifier.page import Example, Page, Section
from classifier.relevance.general_topics import general_pages, name_page
from classifier.relevance.impression import Impression, Subject
from classifier.tables import suggest_table
from classifier.tree import CategoryTree

MAX_EXAMPLES = 700  # fitting is cubic in the pages, and a topic's outline is clear long before this
MAX_NAMES = 400
SHOWN = 20  # examples that stand for one category in the first impression


@dataclass(frozen=True, slots=True)
class Brief:
    table: Table | None
    examples: list[Page]
    names: list[Page]  # of the categories, with their descriptions
    foils: list[Page]  # general topics that are not the user's
    counterexamples: list[Page]
    impression: Impression | None  # needs a table
    breadth: float  # the share of all subjects that the topic takes in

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
        groups: defaultdict[int, list[Page]] = defaultdict(list)
        others: defaultdict[int, list[Page]] = defaultdict(list)
        for example in examples:
            ours = [id for id in example.categories if within is None or id in within]
            (groups if ours else others)[(ours or example.categories)[0]].append(example.page)
        chosen = _in_turns(groups.values(), MAX_EXAMPLES)
        against = [*counterexamples[-MAX_NAMES:], *_in_turns(others.values(), MAX_NAMES // 2)]
        ids = within or [it.id for it in tree if it.origin == "given" or it.id in groups]
        subjects = _subjects(tree, ids or [it.id for it in tree], groups)
        names = [subject.name for subject in subjects[:MAX_NAMES]]
        if table and not suggest_table(chosen or names, table):  # else its vectors are noise to these pages
            impression, is_foil = Impression.of(subjects, table)
            foils = list(compress(general_pages(), is_foil))
        else:
            table, impression, foils = None, None, _foils_by_words(names)
        return cls(table, chosen, names, foils, against, impression, 1 - len(foils) / len(general_pages()))


def _subjects(tree: CategoryTree, ids: Iterable[int], groups: dict[int, list[Page]]) -> list[Subject]:
    """Birds and Plants make all of Biology the topic; Birds alone does not. The broadest come first."""
    subjects = []
    for id in sorted(ids, key=lambda id: (len(tree.lineage(id)), id)):
        children = sum(tree[child].origin == "given" for child in tree.children(id))
        if children != 1 or id in groups:
            below = _in_turns([groups[it] for it in tree.subtree(id) if it in groups], SHOWN)
            subjects.append(Subject(name_page(tree[id].name, tree[id].description), below, children > 1))
    return subjects


def _in_turns(groups: Collection[list[Page]], count: int) -> list[Page]:
    return [page for turn in zip_longest(*groups) for page in turn if page][:count]


def _foils_by_words(names: list[Page]) -> list[Page]:
    ours = {term for name in names for term in terms(name, Section.BODY).tolist()}
    return [page for page in general_pages() if ours.isdisjoint(terms(page, Section.BODY).tolist())]
