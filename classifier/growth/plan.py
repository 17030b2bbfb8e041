"""From a sample of the listed pages to the categories that the tree lacks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from math import sqrt

import numpy as np

from classifier.features.codes import Floats, Rows
from classifier.growth.contrast import Contrast, Description
from classifier.growth.groups import centres, subdivisions, undescribed
from classifier.growth.naming import name_terms
from classifier.growth.space import embed, locate, reads
from classifier.growth.survey import Proposal, Survey
from classifier.growth.terms import Usage
from classifier.tree import MAX_DEPTH, ROOT, CategoryTree

BROAD = 4.0  # times the root of the directory's size: the pages at which a category is divided
MOST_MISSING = 0.33  # times that root: the most missing categories that one run adds
MOST_PARTS = 20  # into which a category is divided at once
INSIDE = 0.8  # the similarity to a category from which a group goes under it rather than beside it
ECHO = 0.75  # or the rate, next to the group's own, at which the category's examples use its key terms
KINSHIP = 4  # the power of similarity with which categories vote on a group's branch: higher heeds fewer
SAME = 0.8  # the similarity to a category that the user declined from which a group is that one again


def propose(survey: Survey, eagerness: float = 1.0) -> list[tuple[int, Proposal]]:
    """The new categories, each with the id of its parent. The order of the pages plays next to no part."""
    if len(survey.filed) < 2 * survey.least_size(eagerness):
        return []
    return _Planner(survey, eagerness).plan()


class _Planner:
    def __init__(self, survey: Survey, eagerness: float) -> None:
        self.survey, self.tree, self.eagerness = survey, survey.tree, eagerness
        self.usage = Usage.of(survey.pages)
        self.table = survey.table if survey.table and reads(survey.table, self.usage) else None
        self.meanings = embed(self.usage, self.table) if self.table else None
        self.rows = np.arange(len(survey.pages))
        self.smallest = survey.least_size(eagerness)
        self.price = 1 / sqrt(eagerness)
        sampled = min(len(survey.pages) / survey.listed, 1)
        self.broad = max(BROAD * sqrt(survey.listed / eagerness) * sampled, 3 * self.smallest)
        self.homes = defaultdict[int, set[int]](set)
        for row, category in survey.filed.items():
            self.homes[category].add(row)
        self.refused: set[int] = set()
        self.parts: dict[frozenset[int], list[list[int]]] = {}
        self.taken = {name_terms(category.name) for category in self.tree}

    @cached_property
    def points(self) -> Floats:
        return locate(self.usage, self.rows, self.meanings)

    def plan(self) -> list[tuple[int, Proposal]]:
        most = round(MOST_MISSING * sqrt(self.survey.listed) * self.eagerness)
        found = list(islice(self._missing(), most)) if len(self.survey.examples) > 1 else []
        for parent, new in found:
            new.children = self._divide(new.members, new.name, len(self.tree.lineage(parent)) + 1)
        moved = {row for _, new in found for row in new.members}
        for old in self.tree:
            parts = self._divide(
                sorted(self.homes[old.id] - moved - self.refused), old.name, len(self.tree.lineage(old.id))
            )
            found += [(old.id, part) for part in parts]
        return found

    def _missing(self) -> Iterator[tuple[int, Proposal]]:
        """The subjects that no category describes, best first."""
        points, everywhere = self.points, Contrast(self.usage, self.rows, self.table)
        examples = [np.array(rows) for rows in self.survey.examples.values()]
        known = centres(points, examples)
        for group in undescribed(points, examples, self.smallest, self.price):
            if not (members := self._members(group)):
                continue
            similarity = dict(zip(self.survey.examples, known @ centres(points, [group])[0], strict=True))
            # A few examples make a shaky centre, so the nearest category may also show it by their words.
            nearest = max(similarity, key=similarity.__getitem__)
            echo = everywhere.echo(members, self.survey.examples[nearest])
            similarity[nearest] = max(similarity[nearest], INSIDE * (echo >= ECHO))
            parent = _parent(self.tree, similarity)
            if similarity.get(parent, 0) >= INSIDE:
                names, terms = self._describe_part(members, parent)
            else:
                names, terms = everywhere.describe(members)
            # If the best name is a category's, the group is more of that category.
            if name := self._claim(names[:1]):
                yield parent, Proposal(name, members, terms)

    def _describe_part(self, members: list[int], parent: int) -> Description:
        if len(self.homes[parent]) >= self.broad:
            return Description([], [])  # dividing that category sees its parts better
        family = np.array(sorted({*members, *self.homes[parent], *self.survey.examples[parent]}))
        return Contrast(self.usage, family, self.table, self.tree[parent].name).describe(members)

    def _divide(self, pages: Sequence[int], parent: str, depth: int) -> list[Proposal]:
        """Children for a category with these pages, if it is broad and they fall into several subjects."""
        groups = self._parts(pages) if depth < MAX_DEPTH else []
        if not groups:
            return []
        contrast, children = Contrast(self.usage, np.array(pages), self.table, parent), list[Proposal]()
        while groups and len(children) < MOST_PARTS * self.eagerness:
            members = groups.pop(0)
            (names, terms), parts = contrast.describe(members), self._parts(members)
            # A mixed group would be named for its largest part, and put dinosaurs under Birds.
            fits = names and all(self._speak_of(part, names[0]) for part in parts)
            if fits and (name := self._claim(names)):
                children.append(Proposal(name, members, terms))
            else:
                groups += parts
        for child in children:
            child.children = self._divide(child.members, child.name, depth + 1)
        return children

    def _parts(self, pages: Sequence[int]) -> list[list[int]]:
        key = frozenset(pages)
        if len(pages) >= self.broad and key not in self.parts:
            rows = np.sort(pages)
            points = locate(self.usage, rows, self.meanings)
            groups = subdivisions(points, self.smallest, self.price)
            found = [self._members(rows[group]) for group in groups]
            self.parts[key] = [members for members in found if 0 < len(members) < len(pages)]
        return list(self.parts.get(key, ()))

    def _speak_of(self, pages: Sequence[int], name: str) -> bool:
        spread = self.usage.spread(np.array(pages))[np.isin(self.usage.ids, list(name_terms(name)))]
        return bool(spread.max(initial=0) >= len(pages) / 2)

    def _members(self, group: Rows) -> list[int]:
        """The pages of a group that may move; none if they are too few, or the user declined their like."""
        members = [row for row in group.tolist() if row in self.survey.filed]
        if len(members) < self.smallest:
            return []
        for pages in filter(None, self.survey.declined):
            one, other = centres(self.points, [group, np.array(list(pages))])
            if one @ other >= SAME or len(pages & set(members)) > len(members) / 2:
                self.refused.update(members)  # or its parts would come back one by one
                return []
        return members

    def _claim(self, names: Sequence[str]) -> str | None:
        """The first of these names that no category has."""
        name = next((name for name in names if name_terms(name) not in self.taken), None)
        if name:
            self.taken.add(name_terms(name))
        return name


def _parent(tree: CategoryTree, similarity: Mapping[int, float]) -> int:
    """Go down the tree while most of a group's relatives are in one branch, or it is inside a category."""
    kinship = defaultdict[int, float](float)
    for id, value in similarity.items():
        for step in (ROOT, *tree.lineage(id)):
            kinship[step] += max(value, 0) ** KINSHIP
    at = ROOT
    while (children := tree.children(at)) and len(tree.lineage(at)) < MAX_DEPTH - 1:
        child = max(children, key=kinship.__getitem__)
        is_branch = tree.children(child) and (at == ROOT or kinship[child] > kinship[at] / 2)
        if not (is_branch or similarity.get(child, 0) >= INSIDE):
            break
        at = child
    return at
