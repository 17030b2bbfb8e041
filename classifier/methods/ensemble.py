"""One classifier for each section, summed by how far each can be trusted with each category."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from classifier.archive import State
from classifier.features.codes import Floats
from classifier.features.vocabulary import by_word, contrast, section_bag
from classifier.features.weights import named_weights
from classifier.methods.base import Features, TrainingSet, truth_of
from classifier.methods.voter import Voter
from classifier.page import DEFAULT_WEIGHTS, Page, Section
from classifier.tables.embedding import Table

SECTIONS = {
    "text": (Section.BODY,),
    "title": (Section.TITLE,),
    "headings": (Section.H1, Section.HEADINGS),
    "description": (Section.DESCRIPTION,),
    "keywords": (Section.KEYWORDS,),
}


@dataclass(frozen=True)
class SectionEnsemble:
    categories: list[int]
    voters: dict[str, Voter]  # only for sections that examples of two categories have
    weights: Mapping[Section, float]

    @classmethod
    def fit(cls, training: TrainingSet) -> Self:
        examples = training.with_names()
        categories = sorted({id for example in examples for id in example.categories})
        truth, voters = truth_of(examples, categories), {}
        for name, sections in SECTIONS.items():
            bags = [section_bag(example.page, sections, training.weights) for example in examples]
            present = [place for place, bag in enumerate(bags) if len(bag.ids)]
            if truth[present].any(axis=0).sum() > 1:
                voters[name] = Voter.fit([bags[place] for place in present], truth[present])
        return cls(categories, voters, training.weights)

    @classmethod
    def from_state(cls, state: State, table: Table | None) -> Self:
        voters = {name: Voter(*voter) for name, voter in state["voters"].items()}
        return cls(state["categories"], voters, named_weights(state["weights"]))

    def state(self) -> State:
        return vars(self) | {"weights": dict(self.weights)}

    def features(self, pages: Sequence[Page]) -> list[Features]:
        parts = [SECTIONS[name] for name in self.voters]
        return [Features([section_bag(page, sections, self.weights) for sections in parts]) for page in pages]

    def probabilities(self, pages: Sequence[Features]) -> Floats:
        """The paper's R, as shares of its sum. A section that a page lacks casts no vote."""
        votes = np.full((len(pages), len(self.categories)), 1e-9, np.float32)
        for place, (name, voter) in enumerate(self.voters.items()):
            bags = [page.bags[place] for page in pages]
            votes += self._say(name) * voter.trust * voter.probabilities(bags)
        shares: Floats = votes / votes.sum(axis=1, keepdims=True)
        return shares

    def evidence(self, page: Page, columns: Sequence[int]) -> Mapping[str, float]:
        evidence: Counter[str] = Counter()
        for name, voter in self.voters.items():
            row = voter.rows([section_bag(page, SECTIONS[name], self.weights)])
            leads = voter.coefficients[row.indices] @ contrast(columns, len(self.categories))
            evidence.update(by_word(page, voter.ids[row.indices], self._say(name) * row.data * leads))
        return evidence

    def _say(self, name: str) -> float:
        """One, unless the user has changed the section's weight."""
        return max(self.weights.get(section, 0) / DEFAULT_WEIGHTS[section] for section in SECTIONS[name])
