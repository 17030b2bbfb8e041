"""Mamdani rules read off an entropy decision tree: min for AND and implication, max to join, centroid."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from classifier.reports.bots.traffic import Column

MAX_DEPTH = 7  # deeper trees fit a little better, but their rules are hard to read
MIN_LEAF_SHARE = 0.003  # of the training weight; smaller leaves give rules for accidents
SOFTNESS = 0.6  # wider ramps rank visits better, but blur the verdicts
OUTPUT_WIDTH = 0.1  # half the base of the triangle that a rule concludes
BATCH = 10_000  # visits inferred at once, to bound memory

# The axis runs past 0 and 1 so that a triangle at either end keeps its centroid.
_AXIS = np.linspace(-OUTPUT_WIDTH, 1 + OUTPUT_WIDTH, 121, dtype=np.float32)


def grow_tree(features: Column, is_bot: Column, weights: Column) -> DecisionTreeClassifier:
    """The paper's C4.5, as near as scikit-learn has it: binary splits by information gain."""
    tree = DecisionTreeClassifier(
        criterion="entropy", max_depth=MAX_DEPTH, min_weight_fraction_leaf=MIN_LEAF_SHARE, random_state=0
    )
    return tree.fit(features, is_bot, weights)


class Term(NamedTuple):
    """A fuzzy set: the values of one feature above, or below, a break point."""

    feature: int
    is_above: bool
    point: float
    width: float  # of half the ramp, on the logarithmic scale that suits counts and times

    def membership(self, features: Column) -> Column:
        distance = (np.log1p(features[:, self.feature]) - np.log1p(self.point)) / self.width
        return np.asarray(np.clip(0.5 + (0.5 if self.is_above else -0.5) * distance, 0, 1))


def _firing(terms: Sequence[Term], features: Column) -> Column:
    strength = np.ones(len(features), np.float32)
    for term in terms:
        np.minimum(strength, term.membership(features), out=strength)
    return strength


class Rule(NamedTuple):
    terms: tuple[Term, ...]
    conclusion: float  # the share of bots among the visits that fire it
    support: float  # the share of the training weight that fires it

    def describe(self, names: Sequence[str]) -> str:
        bounds: dict[str, dict[bool, str]] = {}
        for feature, is_above, point, _ in self.terms:
            bounds.setdefault(names[feature], {})[is_above] = (
                f"{point:,.0f}" if point >= 100 else f"{point:.3g}"
            )
        return " and ".join(_condition(name, sides) for name, sides in bounds.items()) or "always"


def _condition(name: str, sides: dict[bool, str]) -> str:
    if len(sides) == 2:
        return f"{name} {sides[True]} to {sides[False]}"
    return f"{name} > {sides[True]}" if True in sides else f"{name} < {sides[False]}"


@dataclass(frozen=True, slots=True)
class FuzzyRules:
    rules: Sequence[Rule]

    @classmethod
    def fit(cls, features: Column, is_bot: Column, weights: Column) -> Self:
        """One rule for each leaf of the tree, with a ramp in place of each of its thresholds."""
        tree = grow_tree(features, is_bot, weights).tree_

        def walk(node: int, rows: Column, terms: tuple[Term, ...]) -> Iterator[Rule]:
            if tree.children_left[node] < 0:
                # Visits just outside the leaf count too, as far as they fire the rule.
                fired = weights * _firing(terms, features)
                yield Rule(
                    terms, float(np.average(is_bot, weights=fired)), float(fired.sum() / weights.sum())
                )
                return
            feature, point = int(tree.feature[node]), float(tree.threshold[node])
            values = features[rows, feature].astype(float)
            width = _ramp_width(values, point)
            for is_above, child in enumerate((tree.children_left[node], tree.children_right[node])):
                # A later break point on the same side of the same feature is the tighter one.
                others = tuple(term for term in terms if term[:2] != (feature, is_above))
                term = Term(feature, bool(is_above), point, width)
                yield from walk(child, rows[(values > point) == is_above], (*others, term))

        return cls(list(walk(0, np.arange(len(features)), ())))

    def scores(self, features: Column) -> Column:
        """The centroid of the rules' conclusions, each cut off at its strength."""
        conclusions = np.array([rule.conclusion for rule in self.rules], np.float32)
        triangles = np.maximum(0, 1 - np.abs(_AXIS - conclusions[:, None]) / OUTPUT_WIDTH)
        centroids = []
        for strengths in self._strengths(features):
            joined = np.zeros((len(_AXIS), strengths.shape[1]), np.float32)
            for strength, triangle in zip(strengths, triangles, strict=True):
                base = triangle > 0
                joined[base] = np.maximum(joined[base], np.minimum(triangle[base, None], strength))
            centroids.append(_AXIS @ joined / joined.sum(axis=0))
        return np.concatenate(centroids).clip(0, 1)

    def strongest(self, features: Column, verdicts: Column, cutoff: float) -> Column:
        """For each visit, the rule that fires hardest among those that agree with its verdict, or -1."""
        says_bot = np.array([rule.conclusion >= cutoff for rule in self.rules])
        places = []
        for batch, strengths in enumerate(self._strengths(features)):
            agreeing = strengths * (says_bot[:, None] == verdicts[batch * BATCH : (batch + 1) * BATCH])
            places.append(np.where(agreeing.any(axis=0), agreeing.argmax(axis=0), -1))
        return np.concatenate(places)

    def _strengths(self, features: Column) -> Iterator[Column]:
        for start in range(0, len(features), BATCH):
            batch = np.asfortranarray(features[start : start + BATCH])
            yield np.array([_firing(rule.terms, batch) for rule in self.rules])


def _ramp_width(values: Column, point: float) -> float:
    """In proportion to how far from the break point the visits on its nearer side lie."""
    distances, is_above = np.abs(np.log1p(values) - np.log1p(point)), values > point
    return SOFTNESS * float(min(distances[is_above].mean(), distances[~is_above].mean())) + 1e-6
