"""Judging one saved crawl, with or without an editor who answers truthfully."""

import numpy as np

from benchmarks.webs import is_under
from classifier.model import Model
from classifier.page import Example
from classifier.relevance import ON_TOPIC
from classifier.relevance.labels import Labels
from classifier.relevance.questions import choose_questions, expected_quality
from classifier.relevance.topic import Topic
from classifier.tables import open_table
from classifier.tree import CategoryTree
from crawler.models.trainer import SAMPLE

ROUND = 5  # questions between two fits


def judge(case, answers=0):
    """Precision, recall, F1, and the precision that the product would tell its user."""
    tree, table = CategoryTree(), open_table("english") if case.has_table else None
    ids = {path: tree.add(path) for path in case.paths}
    examples = [Example(page, (ids[path],)) for page, path in case.examples]
    pages, answered = [page for page in case.crawled if page.url in case.truth], {}
    # A broad topic's examples bring their own subcategories, and the topic is what lies above them all.
    above = set.intersection(*(set(tree.lineage(id)) for id in ids.values()))
    whole = max(map(tree.path, above), key=len, default="")
    wanted = case.paths if case.kind == "trees" else [whole]
    places = (
        [*case.paths, *(path.rpartition("/")[0] for path in case.paths)] if case.kind == "trees" else wanted
    )

    def holds(path, page):
        return any(is_under(category, path) for category in case.truth[page.url])

    while True:
        labels = Labels(tree, examples, list(answered.values()))
        topic = Topic.fit(labels, case.crawled[: SAMPLE if case.seen is None else case.seen], table)
        if len(answered) >= answers:
            break
        waiting = [page for page in pages if page.url not in answered]
        for page in (waiting[row] for row in choose_questions(topic, tree, waiting, ROUND)):
            answered[page.url] = Example(page, tuple(tree.add(it) for it in places if holds(it, page))[:1])
    relevances = topic.relevances(pages)
    rows = np.flatnonzero(relevances.max(axis=1) >= ON_TOPIC)
    listed, filed = [pages[row] for row in rows], [whole] * len(rows)
    if case.kind == "trees":
        model = Model.fit([*examples, *answered.values()], tree, table=table)
        decisions = model.place(model.features(listed), topic.admitting(relevances[rows], ON_TOPIC))
        filed = [tree.path(it.category) for it in decisions]
    right = [path for path, page in zip(filed, listed, strict=True) if holds(path, page)]
    precision = len(right) / max(len(listed), 1)
    recall = sum(path in wanted for path in right) / max(
        sum(any(holds(it, page) for it in wanted) for page in pages), 1
    )
    told = expected_quality(relevances.max(axis=1), ON_TOPIC).precision
    return precision, recall, 2 * precision * recall / max(precision + recall, 1e-9), told
