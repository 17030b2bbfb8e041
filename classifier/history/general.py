"""Pages of which only a title and a URL are known, and the built-in model for them."""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import parse_qsl, unquote, urlsplit

from classifier.embedding import Table
from classifier.history.subjects import BLANKS, PLATFORMS, SERVICES, SUBJECTS
from classifier.model import Model
from classifier.page import Example, Page, Section
from classifier.text import words
from classifier.tree import CategoryTree

MIN_CONFIDENCE = 0.3  # lower files more pages, and more of them wrongly
PLATFORM_CONFIDENCE = 0.4  # what a page's words need to overrule its platform
MAX_TITLE_LENGTH = 500

_SEARCH_PARAMETERS = frozenset(["q", "query", "search", "search_query", "k", "text", "wd"])
_URL_FILLER = frozenset(["html", "htm", "php", "aspx", "index", "en", "wiki", "watch", "comments", "search"])


def stub_page(url: str, title: str) -> Page:
    """What the title, the path and any search say. They are the body too, which models learn most from."""
    parts = urlsplit(url)
    searched = " ".join(value for name, value in parse_qsl(parts.query) if name in _SEARCH_PARAMETERS)
    title = (searched if searched and (searched in title or not title) else title)[:MAX_TITLE_LENGTH]
    title = _without_site(title, parts.netloc)
    path = [word for word in words(unquote(parts.path)) if word.isalpha() and word not in _URL_FILLER]
    return Page.build(
        f"{parts.scheme}://{parts.netloc}/" if url else "",
        {Section.TITLE: title, Section.BODY: f"{title}\n{' '.join(path)}"},
    )


def _without_site(title: str, host: str) -> str:
    """`Comets - YouTube` is about comets."""
    pieces = re.split(r" [-|/·•–—:] ", title)
    return " - ".join(piece for piece in pieces if f".{''.join(words(piece))}." not in f".{host}") or title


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

    def file(self, pages: Sequence[Page]) -> list[str | None]:
        """The path of a leaf for each page, or None where any would be a guess."""
        decisions = zip(pages, self._model.classify(pages, best=True), strict=True)
        return [self._path(page.host, *decision) for page, decision in decisions]

    def _path(self, host: str, category: int, confidence: float) -> str | None:
        platform = _known(host, PLATFORMS)
        path = self._model.tree.path(category)
        is_sure = path in SUBJECTS and confidence >= (PLATFORM_CONFIDENCE if platform else MIN_CONFIDENCE)
        return _known(host, SERVICES) or (path if is_sure else platform)


def _known(host: str, hosts: Mapping[str, str]) -> str | None:
    host = f".{host}"
    return next(
        (path for path, names in hosts.items() for name in names.split() if f".{name}." in host), None
    )
