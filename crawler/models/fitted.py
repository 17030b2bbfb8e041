"""A directory's two models together: is a page on topic, and where does it go?"""

from collections.abc import Sequence
from dataclasses import dataclass

from classifier.model import Decision, Model
from classifier.page import Page
from classifier.relevance.languages import language_of
from classifier.relevance.topic import Topic
from classifier.tree import CategoryTree
from crawler.items import Filing


@dataclass(frozen=True, slots=True)
class Models:
    """They never change, so any thread may use them while another fits the next."""

    model: Model
    topic: Topic
    min_relevance: float
    languages: Sequence[str]  # of the pages to be listed; any, if there are none
    revision: int  # of the database, when they were fitted

    @property
    def tree(self) -> CategoryTree:
        return self.model.tree

    def is_foreign(self, page: Page) -> bool:
        return bool(self.languages) and language_of(page) not in self.languages

    def classify(self, pages: Sequence[Page], best: bool = False) -> list[Filing]:
        """`best` names a category even for a page that is off topic."""
        relevances = self.topic.relevances(pages)
        highest = relevances.max(axis=1).tolist()
        admitting = self.topic.admitting(relevances, self.min_relevance)
        rows = [row for row, categories in enumerate(admitting) if best or categories]
        wanted = [pages[row] for row in rows]
        decisions = (
            self.model.classify(wanted, best=True)
            if best
            else self.model.place(self.model.features(wanted), [admitting[row] for row in rows])
        )
        filings = [Filing.off_topic(relevance) for relevance in highest]
        for row, decision in zip(rows, decisions, strict=True):
            filings[row] = Filing(*decision, highest[row])
        return filings

    def place(self, pages: Sequence[Page]) -> list[Decision]:
        """Where these pages go, supposing that they are on topic."""
        admitting = self.topic.admitting(self.topic.relevances(pages), self.min_relevance)
        return self.model.place(self.model.features(pages), admitting)
