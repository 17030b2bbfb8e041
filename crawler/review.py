"""Asking the user about the pages whose answers would teach most, and learning from each answer."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from classifier.junk import describe
from classifier.relevance.questions import choose_questions, expected_quality
from crawler.curation import file_page
from crawler.judge import SAMPLE, Judge
from crawler.store.database import Database
from crawler.store.pages import sample_ids
from crawler.store.review import judged_relevances, nearest_to_even

DOUBTFUL = 200  # pages that are considered beside the sample, since a large crawl's sample holds few such
CHOICES = 9  # categories offered for a page: one for each digit


class Question(NamedTuple):
    page_id: int
    url: str
    title: str
    description: str
    relevance: float
    is_listed: bool
    categories: list[int]  # where it would go if it is on topic, and then the likeliest others


class Review:
    def __init__(self, db: Database) -> None:
        self._db, self.judge = db, Judge.load(db)

    def questions(self, count: int, skipped: Collection[int] = ()) -> list[Question]:
        db, judge = self._db, self.judge
        candidates = dict.fromkeys([*nearest_to_even(db, DOUBTFUL + count), *sample_ids(db, SAMPLE)])
        pages = judge.pages(db, (id for id in candidates if id not in skipped))
        ids = list(pages)
        chosen = [
            ids[place] for place in choose_questions(judge.topic, judge.tree, list(pages.values()), count)
        ]
        asked = [pages[id] for id in chosen]
        relevances = judge.topic.relevances(asked)
        decisions, probabilities = judge.place(asked, relevances), judge.model.probabilities(asked)
        return [
            Question(
                id,
                page.url,
                page.title or page.url,
                describe(page),
                relevance,
                relevance >= judge.min_relevance,
                self._choices(decision.category, (-shares).argsort()[:CHOICES].tolist()),
            )
            for id, page, relevance, decision, shares in zip(
                chosen, asked, relevances.max(axis=1).tolist(), decisions, probabilities, strict=True
            )
        ]

    def answer(self, question: Question, category: int | None) -> None:
        """Save the answer, and refit the topic. The model that files pages is slower, and can wait."""
        file_page(self._db, question.page_id, category)
        self.judge.prepare(self._db)
        self.judge.refit_topic(self._db)

    def _choices(self, first: int, columns: list[int]) -> list[int]:
        tree, likeliest = self.judge.tree, [self.judge.model.categories[column] for column in columns]
        parents = tree.lineage(first)[::-1][:2]
        return list(dict.fromkeys([*parents, *likeliest, *(it.id for it in tree)]))[:CHOICES]


def quality_line(db: Database, min_relevance: float) -> str | None:
    """Roughly how right the listing is; None if the model has listed nothing."""
    relevances = np.array(judged_relevances(db), np.float32)
    if not (relevances >= min_relevance).any():
        return None
    precision, recall = (min(5 * round(20 * it), 95) for it in expected_quality(relevances, min_relevance))
    return (
        f"Roughly {precision}% of the entries are on topic, and {recall}% of the on-topic pages are listed."
    )
