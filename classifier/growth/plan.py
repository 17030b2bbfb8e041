"""From a sample of the listed pages to the categories that the tree lacks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from math import sqrt

import numpy as np

from classifier.features.codes import Rows
from classifier.growth.contrast import Contrast
from classifier.growth.gist import Gist
from classifier.growth.groups import centres, subdivisions, undescribed
from classifier.growth.naming import Register, name_terms
from classifier.growth.placing import Placer
from classifier.growth.space import embed, locate, reads
from classifier.growth.survey import Proposal, Survey
from classifier.growth.terms import Usage
from classifier.tables.encoder import best_embedder
from classifier.tree import MAX_DEPTH

BROAD = 4.0  # times the root of the directory's size: the pages at which a category is divided
MOST_MISSING = 0.35  # times that root: the most missing categories that one run adds
MOST_PARTS = 20  # into which a category is divided at once
SAME = 0.8  # the similarity to a category that the user declined from which a group is that one again
DECLINED = 1 / 3  # or the share of its pages that were in such categories

Placed = tuple[int | None, Proposal]  # with the id of its parent; None if it belongs under no category


def propose(survey: Survey, eagerness: float = 1.0) -> list[Placed]:
    """The new categories. The order of the pages plays next to no part."""
    if len(survey.filed) < 2 * survey.least_size(eagerness):
        return []
    return _Planner(survey, eagerness).plan()


class _Planner:
    def __init__(self, survey: Survey, eagerness: float) -> None:
        self.survey, self.tree, self.eagerness = survey, survey.tree, eagerness
        self.usage = Usage.of(survey.pages)
        table = survey.table if survey.table and reads(survey.table, self.usage) else None
        self.meanings = embed(self.usage, table) if table else None
        self.gist = Gist(self.usage.contents, best_embedder(table)) if table else None
        rows = np.arange(len(survey.pages))
        self.points = locate(self.usage, rows, self.meanings)
        self.placer = Placer(survey, self.points, self.gist)
        self.everywhere = Contrast(self.usage, rows, self.gist)
        self.smallest = survey.least_size(eagerness)
        self.price = 1 / sqrt(eagerness)
        sampled = min(len(survey.pages) / survey.listed, 1)
        self.broad = max(BROAD * sqrt(survey.listed / eagerness) * sampled, 3 * self.smallest)
        self.homes = defaultdict[int, set[int]](set)
        for row, category in survey.filed.items():
            self.homes[category].add(row)
        self.refused: set[int] = set()
        self.parts: dict[frozenset[int], list[list[int]]] = {}
        self.names = Register(survey)
        self.strangers: list[Placed] = []

    def plan(self) -> list[Placed]:
        most = round(MOST_MISSING * sqrt(self.survey.listed) * self.eagerness)
        missing = list(islice(self._missing(), most)) if len(self.survey.examples) > 1 else []
        for parent, new in missing:
            new.children = self._divide(new.members, new.name, len(self.tree.lineage(parent)) + 1)
        found: list[Placed] = [*missing]
        moved = {row for _, new in [*found, *self.strangers] for row in new.members}
        for old in self.tree:
            pages = sorted(self.homes[old.id] - moved - self.refused)
            parts = self._divide(pages, old.name, len(self.tree.lineage(old.id)), old.id)
            found += [(old.id, part) for part in parts]
        return found + self.strangers

    def _missing(self) -> Iterator[tuple[int, Proposal]]:
        """The subjects that no category describes, best first."""
        examples = [np.array(rows) for rows in self.survey.examples.values()]
        for group in undescribed(self.points, examples, self.smallest, self.price):
            if not (members := self._members(group)) or self._was_passed_over(members):
                continue
            if (parent := self.placer.parent(group.tolist())) is None:
                self._set_aside(members)
                continue
            if len(self.homes[parent]) >= self.broad and not self.tree.children(parent):
                continue  # dividing that category sees its parts better
            names, terms = self.everywhere.describe(members, self.tree[parent].name)
            parent = self._named_in(names[0], parent) if names else parent
            is_apart = parent not in self.survey.examples or self._is_part(members, parent)
            # If the best name is a category's, the group is more of that category.
            if is_apart and (name := self.names.claim(names[:1])):
                yield parent, Proposal(name, members, terms)

    def _named_in(self, name: str, parent: int) -> int:
        """The parent, or its child whose name is part of this one, as Birds is of "Wading birds"."""
        children = {id: name_terms(self.tree[id].name) for id in self.tree.children(parent)}
        return next((id for id, terms in children.items() if terms and terms < name_terms(name)), parent)

    def _was_passed_over(self, members: Sequence[int]) -> bool:
        """Whether an earlier look had enough of these pages for a category, and too few have come since."""
        seen = sum(row in self.survey.seen for row in members)
        return len(members) - seen < self.smallest <= seen

    def _is_part(self, members: list[int], parent: int) -> bool:
        """Whether a group stands out from its parent's other pages."""
        family = sorted({*members, *self.homes[parent], *self.survey.examples[parent]})
        return Contrast(self.usage, np.array(family), None).stands_out(members)

    def _set_aside(self, members: list[int]) -> None:
        names, terms = self.everywhere.describe(members)
        if name := self.names.claim(names[:1]):
            self.strangers.append((None, Proposal(name, members, terms)))

    def _divide(self, pages: Sequence[int], parent: str, depth: int, id: int | None = None) -> list[Proposal]:
        """Children for a category with these pages, if it is broad and they fall into several subjects."""
        groups = self._parts(pages) if depth < MAX_DEPTH else []
        if id and sum(row in self.survey.seen for row in pages) >= self.broad:
            groups = [members for members in groups if not self._was_passed_over(members)]
        if not groups:
            return []
        contrast, children = Contrast(self.usage, np.array(pages), self.gist), list[Proposal]()
        while groups and len(children) < MOST_PARTS * self.eagerness:
            members = groups.pop(0)
            if id and not self.placer.belongs(members, id):
                if self.placer.parent(members) is None:
                    self._set_aside(members)
                continue
            (names, terms), parts = contrast.describe(members, parent), self._parts(members)
            # A mixed group would be named for its largest part, and put dinosaurs under Birds.
            fits = names and all(self._speak_of(part, names[0]) for part in parts)
            if fits and (name := self.names.claim(names)):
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
        if self._is_declined(members):
            self.refused.update(members)  # or its parts would come back one by one
            return []
        return members

    def _is_declined(self, members: list[int]) -> bool:
        if not (declined := [np.array(list(pages)) for pages in self.survey.declined if pages]):
            return False
        middles = centres(self.points, [np.array(members), *declined])
        share = np.isin(members, np.concatenate(declined)).mean()
        return bool((middles[1:] @ middles[0]).max() >= SAME or share > DECLINED)
