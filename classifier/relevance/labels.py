"""What the user has said: their tree, their examples and their answers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from classifier.page import Example, Page
from classifier.tree import CategoryTree

# Fitting is cubic in the pages, and a category's outline is clear long before these.
MAX_EXAMPLES, LEAST_EACH = 600, 4
MAX_ANSWERS = 500


@dataclass(frozen=True, slots=True)
class Labels:
    """Grown categories have no say here, so they never widen the topic."""

    tree: CategoryTree
    examples: Sequence[Example] = ()  # typical of their categories
    answers: Sequence[Example] = ()  # often borderline; one without a category is off topic
    presumed: Sequence[Example] = ()  # typical too, but found behind a seed: any one may be off topic

    def categories(self) -> list[int]:
        """Those that admit pages. Birds and Plants make all of Biology the topic; Birds alone does not."""
        tree = self.tree
        shown = {id for example in [*self.examples, *self.presumed] for id in example.categories}
        given = {it.id for it in tree if it.origin == "given" and len(self._given_children(it.id)) != 1}
        found = shown | given
        for answer in self.answers:
            found.update(id for id in answer.categories if found.isdisjoint(tree.lineage(id)))
        return [it.id for it in tree if it.id in found or not found]

    def is_whole(self, id: int) -> bool:
        return len(self._given_children(id)) > 1

    def name(self, id: int) -> Page:
        name = self.tree[id].name
        return Page.from_text(f"{name}\n\n{self.tree[id].description}", title=name)

    def typical(self) -> list[Example]:
        """The examples to learn from, taken from the categories in turns."""
        groups = defaultdict(list)
        for example in [*self.examples, *self.presumed]:
            groups[example.categories[0]].append(example)
        turns: Iterable[Example] = (it for turn in zip_longest(*groups.values()) for it in turn if it)
        return list(turns)[: max(MAX_EXAMPLES, LEAST_EACH * len(groups))]

    def latest_answers(self) -> Sequence[Example]:
        return self.answers[-MAX_ANSWERS:]

    def _given_children(self, id: int) -> list[int]:
        return [child for child in self.tree.children(id) if self.tree[child].origin == "given"]
