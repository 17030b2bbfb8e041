"""The model for the built-in tree."""

from collections.abc import Mapping, Sequence

from classifier.model import Model
from classifier.page import Example, Page
from classifier.reports.history.stubs import stub_page
from classifier.reports.history.subjects import BLANKS, PLATFORMS, SERVICES, SUBJECTS
from classifier.tables.embedding import Table
from classifier.tree import CategoryTree

MIN_CONFIDENCE = 0.4  # lower files more pages, and more of them wrongly
CONFIDENCE_FOR = {"Leisure/Adult": 0.9}  # in a report that others may read, a wrong guess here does harm


class GeneralModel:
    """Files a page by its own words, and by its host only where that is well known and says more."""

    def __init__(self, table: Table | None) -> None:
        self.tree, taught = CategoryTree(), CategoryTree()
        for path in SUBJECTS:
            self.tree.add(path)
        examples = [
            Example(stub_page("", phrase.strip()), (taught.add(path),))
            for path, phrases in (SUBJECTS | {"Blank": BLANKS}).items()
            for phrase in phrases.split(";")
        ]
        self._model = Model.fit(examples, taught, table=table)

    def file(self, pages: Sequence[Page], hosts: Sequence[str]) -> list[str | None]:
        """The path of a leaf for each page, or None where any would be a guess."""
        decisions = zip(hosts, self._model.classify(pages, best=True), strict=True)
        return [self._path(host, *decision) for host, decision in decisions]

    def _path(self, host: str, category: int, confidence: float) -> str | None:
        path = self._model.tree.path(category)
        is_sure = path in SUBJECTS and confidence >= CONFIDENCE_FOR.get(path, MIN_CONFIDENCE)
        return _known(host, SERVICES) or (path if is_sure else _known(host, PLATFORMS))


def _known(host: str, hosts: Mapping[str, str]) -> str | None:
    host = f".{host}"
    return next(
        (path for path, names in hosts.items() for name in names.split() if f".{name}." in host), None
    )
