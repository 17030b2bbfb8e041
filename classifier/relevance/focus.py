"""The part of the topic that a crawl pursues, as it is understood at one moment."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from classifier.features.codes import Floats
from classifier.page import Example, Page
from classifier.relevance.labels import Labels
from classifier.relevance.profile import TopicProfile
from classifier.relevance.topic import Topic


@dataclass(frozen=True, slots=True)
class Focus:
    topic: Topic
    within: set[int]  # the categories to pursue and all below them; none means the whole tree
    profile: TopicProfile
    labelled: dict[str, float]  # by URL: whether an example or an answer is pursued
    sampled: dict[int, float]  # by id: the relevance of each page that it was fitted on

    @classmethod
    def fit(cls, topic: Topic, labels: Labels, tops: Collection[int], crawled: Mapping[int, Page]) -> Self:
        within = {id for top in tops if top in labels.tree for id in labels.tree.subtree(top)}
        columns, pages = topic.columns(within), list(crawled.values())
        relevances = topic.relevances(pages)[:, columns].max(axis=1).tolist()

        def is_pursued(example: Example) -> bool:
            return bool(within.intersection(example.categories) if within else example.categories)

        said = [*labels.typical(), *labels.latest_answers()]
        examples = [it.page for it in said if is_pursued(it)]
        negatives = [it.page for it in said if not is_pursued(it)]
        names = list(map(labels.name, dict.fromkeys(topic.categories[columns].tolist())))
        profile = TopicProfile.of(
            topic.space, examples, names, pages + negatives, relevances + [0] * len(negatives)
        )
        labelled = {it.page.url: float(is_pursued(it)) for it in [*labels.examples, *labels.answers]}
        return cls(topic, within, profile, labelled, dict(zip(crawled, relevances, strict=True)))

    def pursued(self, relevances: Floats) -> Sequence[float]:
        """For each row of the topic's relevances, the highest among the categories that are pursued."""
        highest: list[float] = relevances[:, self.topic.columns(self.within)].max(axis=1).tolist()
        return highest
