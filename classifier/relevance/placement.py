"""Where an on-topic page goes, by both models."""

from collections.abc import Sequence

from classifier.codes import Floats
from classifier.model import Decision, Model
from classifier.page import Page
from classifier.relevance.topic import Topic


def place(
    model: Model, topic: Topic, pages: Sequence[Page], relevances: Floats, min_relevance: float
) -> list[Decision]:
    """The model picks among the categories, but a page that only a parent admits stays with the parent.

    A grown category takes what the given one above it admits.
    """
    decisions, tree = model.classify(pages), model.tree
    for row, (page, (category, _)) in enumerate(zip(pages, decisions, strict=True)):
        admitting = set(topic.categories[relevances[row] >= min_relevance].tolist())
        lineage = tree.lineage(category)[::-1]
        given = next((id for id in lineage if tree[id].origin == "given" or id in admitting), category)
        if (deepest := next((id for id in lineage if id in admitting), given)) != given:
            decisions[row] = Decision(deepest, model.confidence(page, deepest))
    return decisions
