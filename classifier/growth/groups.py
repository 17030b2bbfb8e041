"""Choosing the groups of pages that deserve a category."""

from collections.abc import Sequence

import numpy as np

from classifier.features.codes import Floats, Rows, unit
from classifier.growth.clusters import Clusters

# A cluster's worth is its size times the root of its distinctness, and for a missing category times the root
# of its distance from every other. It must be worth a price for each page of the least size.
PRICE = 0.13  # of a missing category: less finds more of them, and more that nobody missed
PART_PRICE = 0.27  # of a part of a broad category
WHOLE = 0.15  # the power of size added, so that a whole subject beats the sum of its halves
EXAMPLE_DISCOUNT = 2.8  # in e-folds, for a cluster as full of examples as the pages at large
CLAIMED = 0.7  # the share of a category's examples that makes a cluster that category
LARGEST_PART = 0.7  # of a broad category; a larger child would be its parent over again
FRINGE = 0.7  # of the median member's similarity, which a page needs to join: less is fuller and less pure
ALIKE = 0.75  # the similarity from which two groups are halves of one subject
HEAD_START = 0.03  # of an existing category, in similarity, when it competes for a page


def undescribed(points: Floats, examples: Sequence[Rows], smallest: int, price: float) -> list[Rows]:
    """The groups that stand apart from every category, given each category's examples."""
    clusters, known = Clusters(points, smallest), centres(points, examples)
    sizes, distinctness = clusters.sizes[clusters.eligible], clusters.distinctness()
    marks = np.zeros((len(points), len(examples)), np.float32)
    for column, rows in enumerate(examples):
        marks[rows, column] = 1
    held = clusters.totals(marks)[clusters.eligible]
    claim = (held / marks.sum(axis=0)).max(axis=1)
    crowding = held.sum(axis=1) / sizes / (marks.sum() / len(points))
    distance = np.maximum(1 - (unit(clusters.sums[clusters.eligible]) @ known.T).max(axis=1), 0)
    novelty = np.sqrt(distinctness * distance) * np.exp(-EXAMPLE_DISCOUNT * crowding) * (claim <= CLAIMED)
    worth = sizes * (sizes / smallest) ** WHOLE * novelty
    chosen = clusters.best(worth - price * PRICE * smallest)
    return _gathered(points, [clusters.members(cluster) for cluster in chosen], known)


def subdivisions(points: Floats, smallest: int, price: float) -> list[Rows]:
    """The subjects into which the pages of one broad category fall."""
    clusters = Clusters(points, smallest)
    sizes = clusters.sizes[clusters.eligible]
    worth = sizes * np.sqrt(clusters.distinctness()) * (sizes <= LARGEST_PART * len(points))
    chosen = clusters.best(worth - price * PART_PRICE * smallest)
    return _gathered(points, [clusters.members(cluster) for cluster in chosen], points[:0])


def centres(points: Floats, groups: Sequence[Rows]) -> Floats:
    return unit(np.stack([points[rows].sum(axis=0) for rows in groups]))


def _joined(points: Floats, cores: list[Rows]) -> list[Rows]:
    """Make one of any two groups that are on much the same subject."""
    while len(cores) > 1:
        middles = centres(points, cores)
        similarities = np.triu(middles @ middles.T, 1)
        if similarities.max() < ALIKE:
            break
        first, second = divmod(int(similarities.argmax()), len(cores))
        cores[first] = np.concatenate([cores[first], cores.pop(second)])
    return cores


def _gathered(points: Floats, cores: list[Rows], rivals: Floats) -> list[Rows]:
    """Let every point join the core that it is nearest to, if near enough. The most typical come first."""
    if not (cores := _joined(points, cores)):
        return []
    similarities = points @ centres(points, cores).T
    nearest, similarity = similarities.argmax(axis=1), similarities.max(axis=1)
    typical = np.array([np.median(similarities[core, column]) for column, core in enumerate(cores)])
    rivalry = (points @ rivals.T).max(axis=1, initial=-1) + HEAD_START
    joins = similarity > np.maximum(FRINGE * typical[nearest], rivalry)
    order = np.argsort(-similarity, kind="stable")
    return [order[(joins & (nearest == column))[order]] for column in range(len(cores))]
