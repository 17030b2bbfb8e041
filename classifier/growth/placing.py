"""Which category a group of pages is a kind or a part of.

That the model files a group somewhere only shows that nothing is nearer: physicists are more like musicians
than like plants. So a category's name must also describe the group nearly as well as its own examples.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from classifier.features.codes import Floats
from classifier.growth.gist import PAGES_ENCODED, Gist
from classifier.growth.groups import centres
from classifier.growth.survey import Survey
from classifier.tree import MAX_DEPTH

MOST = 2 / 3  # of a group's pages, which a category below the top must hold to be its parent
NEARLY = 0.7  # of a name's fit to its examples: more keeps out more strangers, and offers more for review
FEW = 4  # examples of the user's, below which all of a category's pages show what is usual there
NOISE = 0.03  # in a fit. So a name that says nothing of its examples, such as "Saved", refuses no group
# Similarities to a category's examples. From the first a group is in it whatever its name says, and below
# the second it goes beside it. A top category has nothing beside it, and is less strict.
INSIDE, OUTSIDE = 0.7, 0.25
INSIDE_TOP = 0.4
# Pages read. A refusal may unlist a whole group, so it does not rest on a few that may be untypical.
LOOKS = PAGES_ENCODED, 4 * PAGES_ENCODED


class Placer:
    def __init__(self, survey: Survey, points: Floats, gist: Gist | None) -> None:
        self._survey, self._tree, self._points, self._gist = survey, survey.tree, points, gist

    def parent(self, group: Sequence[int]) -> int | None:
        """The lowest category that holds the group now and describes it; None if there is none."""
        return next((id for id in self._homes(group) if self.belongs(group, id)), None)

    def belongs(self, group: Sequence[int], id: int) -> bool:
        survey, category = self._survey, self._tree[id]
        examples = [row for below in self._tree.subtree(id) for row in survey.examples.get(below, ())]
        if not examples or id == survey.unnamed:
            return True
        if own := survey.examples.get(id):
            one, other = centres(self._points, [np.array(group), np.array(own)])
            if one @ other >= (INSIDE if category.parent else INSIDE_TOP) or not set(own).isdisjoint(group):
                return True
            if category.parent and not self._tree.children(id) and (one @ other < OUTSIDE or not self._gist):
                return False
        if self._gist is None:
            return True
        if sum(row not in survey.filed for row in examples) < FEW:
            below = set(self._tree.subtree(id))
            examples = [row for row, home in survey.filed.items() if home in below] or examples
        names = [category.name, *filter(None, [category.description])]
        return any(_describes(self._gist, names, group, examples, count) for count in LOOKS)

    def _homes(self, group: Sequence[int]) -> list[int]:
        """The categories that hold most of the group, the lowest first; then top ones that hold some."""
        filed = [self._survey.filed[row] for row in group if row in self._survey.filed]
        held = Counter(step for id in filed for step in self._tree.lineage(id)[: MAX_DEPTH - 1])
        tops = [id for id, count in held.most_common() if not self._tree[id].parent]
        chain = [id for id in self._tree.subtree(tops[0])[1:] if held[id] > MOST * len(filed)]
        return [*reversed(chain), *(id for id in tops if held[id] >= held[tops[0]] / 2)]


def _describes(gist: Gist, names: list[str], group: Sequence[int], examples: list[int], count: int) -> bool:
    theirs, usual = (gist.fits(names, rows, count).mean(axis=1) for rows in (group, examples))
    return bool((theirs >= NEARLY * usual - NOISE).any())
