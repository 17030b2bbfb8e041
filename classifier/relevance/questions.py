"""Which pages to ask the user about, and how right the listing is likely to be."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from classifier.features.codes import Floats
from classifier.page import Page
from classifier.relevance.topic import Topic
from classifier.tree import CategoryTree

REDUNDANCY = 0.5  # the doubt that a question loses for being wholly like one that is asked before it


class Quality(NamedTuple):
    precision: float  # the share of the listed pages that are on topic
    recall: float  # the share of the on-topic pages that are listed


def choose_questions(topic: Topic, tree: CategoryTree, pages: Sequence[Page], count: int) -> list[int]:
    """The places of the pages whose answers would teach most: doubtful ones, and unlike each other."""
    if not pages:
        return []
    relevances = topic.relevances(pages)
    parents = {step for id in topic.categories for step in tree.lineage(id)[:-1]}
    lowest = relevances[:, topic.columns(set(topic.categories) - parents)]
    # The doubt may be whether a page is on topic at all, or whether it goes further down than a parent.
    worth = -np.minimum(np.abs(relevances.max(axis=1) - 0.5), np.abs(lowest.max(axis=1) - 0.5))
    terms, meanings = topic.space.points(pages)
    usual = terms @ terms.mean(axis=0) + meanings @ meanings.mean(axis=0)
    chosen: list[int] = []
    for _ in range(min(count, len(pages))):
        chosen.append(best := int(worth.argmax()))
        similarities = terms @ terms[[best]].toarray()[0] + meanings @ meanings[best]
        worth -= REDUNDANCY * np.maximum(similarities - usual, 0)
        worth[best] = -np.inf
    return chosen


def expected_quality(relevances: Floats, min_relevance: float) -> Quality:
    """Relevance is a probability, so its sum over some pages is the number of them that is on topic."""
    listed = relevances[relevances >= min_relevance]
    right = float(listed.sum())
    return Quality(right / max(len(listed), 1), right / max(float(relevances.sum()), 1e-9))
