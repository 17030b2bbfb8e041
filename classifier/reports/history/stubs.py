"""Pages of which only a title and a URL are known."""

from urllib.parse import parse_qsl, unquote, urlsplit

from classifier.extract.boilerplate import title_parts
from classifier.features.text import words
from classifier.page import Page, Section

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
    return Page.build("", {Section.TITLE: title, Section.BODY: f"{title}\n{' '.join(path)}"})


def _without_site(title: str, host: str) -> str:
    """`Comets - YouTube` is about comets."""
    pieces = title_parts(title)
    return " - ".join(piece for piece in pieces if f".{''.join(words(piece))}." not in f".{host}") or title
