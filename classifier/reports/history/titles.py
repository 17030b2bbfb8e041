"""Filing titles in the user's tree. Its own models learnt from pages, and make little of a few words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from classifier.features.codes import Floats, unit
from classifier.features.terms import terms
from classifier.model import Model
from classifier.page import Example, Page, Section
from classifier.reports.history.stubs import stub_page
from classifier.reports.history.subjects import SUBJECTS
from classifier.tables import suggest_table
from classifier.tables.embedding import Table
from classifier.tree import CategoryTree

SNIPPETS = 8  # from each example, beside its title
SNIPPET_LENGTH = 90  # characters, about a long title
MAX_EXAMPLES = 400  # shared among the categories, to keep the fit to a second or two
NEAR = 0.33  # the cosine from which a title is on topic; lower finds more titles, and more strays
TYPICAL_SHARE = 1 / 4  # the same without a table: of a category's examples, and of a title's terms

Groups = Mapping[int, Sequence[Page]]  # example pages by category


class TitleModel:
    """Learns the same categories from title-sized pieces of the same examples."""

    def __init__(self, examples: Sequence[Example], tree: CategoryTree, table: Table | None) -> None:
        groups = _fair_shares(examples, len(tree))
        pieces = [
            Example(stub_page("", text), (category,))
            for category, pages in groups.items()
            for text in _snippets(pages)
        ]
        self._model = Model.fit(pieces, tree, table=table)
        is_understood = table and not suggest_table([example.page for example in examples], table)
        self._likeness = _Meanings(groups, tree, table) if table and is_understood else _Terms(groups, tree)

    def file(self, pages: Sequence[Page]) -> list[int | None]:
        """Each page's category, or None if it resembles none."""
        decisions = zip(self._model.classify(pages), self._likeness.accepts(pages), strict=True)
        return [decision.category if is_on_topic else None for decision, is_on_topic in decisions]


class _Meanings:
    def __init__(self, groups: Groups, tree: CategoryTree, table: Table) -> None:
        self._table = table
        self._common = unit(table.embed(SUBJECTS.values()).sum(axis=0))
        names = table.embed(f"{category.name} {category.description}" for category in tree)
        shown = [unit(table.embed(_snippets(groups.get(it.id, ()))).sum(axis=0)) for it in tree]
        self._centres = self._particular(names + 2 * np.array(shown))

    def accepts(self, pages: Sequence[Page]) -> list[bool]:
        meanings = self._particular(self._table.embed(page.sections[Section.BODY] for page in pages))
        return list((meanings @ self._centres.T).max(axis=1) > NEAR)

    def _particular(self, meanings: Floats) -> Floats:
        """Without the direction that all subjects share."""
        return unit(meanings - np.outer(meanings @ self._common, self._common))


class _Terms:
    """A term is typical of a category if many of its examples have it, and twice as many as elsewhere."""

    def __init__(self, groups: Groups, tree: CategoryTree) -> None:
        counts = {
            id: Counter(term for page in pages for term in _terms(page)) for id, pages in groups.items()
        }
        overall = Counter(term for count in counts.values() for term in count.elements())
        total = sum(map(len, groups.values()))
        self._typical = {it.id: _terms(Page.from_text(f"{it.name} {it.description}")) for it in tree}
        for id, pages in groups.items():
            for term, count in counts[id].items():
                elsewhere = (overall[term] - count) / max(total - len(pages), 1)
                if count / len(pages) > max(TYPICAL_SHARE, 2 * elsewhere):
                    self._typical[id].add(term)

    def accepts(self, pages: Sequence[Page]) -> list[bool]:
        return [
            any(len(found & typical) > TYPICAL_SHARE * len(found) for typical in self._typical.values())
            for found in map(_terms, pages)
        ]


def _fair_shares(examples: Sequence[Example], categories: int) -> Groups:
    groups = defaultdict(list)
    for example in examples:
        for category in example.categories:
            groups[category].append(example.page)
    return {category: pages[: max(3, MAX_EXAMPLES // categories)] for category, pages in groups.items()}


def _terms(page: Page) -> set[int]:
    return set(terms(page, Section.BODY).tolist())


def _snippets(pages: Sequence[Page]) -> Iterator[str]:
    for page in pages:
        lines = (page.sections[Section.FIRST_SENTENCES] or page.sections[Section.BODY]).split("\n")
        yield from (text[:SNIPPET_LENGTH] for text in [page.title, *lines[:SNIPPETS]] if text)
