"""A page's own headline, apart from the name of its site."""

import re
from collections.abc import Set
from typing import NamedTuple

from classifier.extract.boilerplate import is_site_name, title_spans
from classifier.features.text import is_noise, stem, words
from classifier.page import Page, Section

MAX_TITLE = 300
ALIKE = 0.5  # the share of their terms in which a heading and a title agree, if they say the same
NAME_WORDS, NAME_LENGTH = 4, 30  # a title of no more words or characters may be only a site's name

# What programs write where the author gave no title.
_PLACEHOLDER = re.compile(
    r"microsoft (?:word|powerpoint|excel) - .*|(?:\S+ ){0,3}\S+\.(?:docx?|pdf|rtf|odt|pptx?|xlsx?|tex|dvi)"
    r"|untitled(?: document| page)?\W*\d*|(?:new page|document|slide)\s*\d*|powerpoint presentation|no title",
    re.IGNORECASE,
)
_NOT_LETTERS = re.compile(r"[\W_]+")


class Heading(NamedTuple):
    title: str
    site_name: str


def heading_of(
    page: Page, site_name: str = "", shared_as: str = "", boilerplate: Set[int] = frozenset()
) -> Heading:
    """The markup may name the site, and a title to share the page under. The host repeats `boilerplate`."""
    title = page.sections[Section.TITLE]
    h1s = [it for it in page.sections[Section.H1].split("\n", 20)[:20] if 1 < len(it) <= MAX_TITLE]
    if _PLACEHOLDER.fullmatch(title) and title not in h1s:
        title = ""
    spans = title_spans(title)
    site = _Site(letters(page.host.removeprefix("www.")), letters(site_name), boilerplate)
    h1s = [it for it in h1s if not site.is_called(it)]
    own = _own_spans(title, spans, site, h1s)
    site_name = site_name or next((title[span] for span in spans[::-1] if span not in own), "")
    said = title[own[0].start : own[-1].stop] if own else ""
    is_front = page.url.count("/") == 3 and page.url.endswith("/")
    if letters(said) in ("", "home", "homepage", "frontpage"):
        return Heading(((said or is_front) and site_name) or _first_heading(page, h1s) or title, site_name)
    if said == title and not site_name:  # then it may be the site's name, or only add to the heading
        if is_front or (not shared_as and any(it in title for it in h1s)):
            return Heading(title, "")
        if len(spans) == len(h1s) == 1 and len(words(title)) <= NAME_WORDS:
            return Heading(h1s[0], "")
    if shared_as in h1s:
        return Heading(shared_as, site_name)
    if len(own) > 1:
        said = shared_as if shared_as and said.startswith(shared_as) else said.partition("|")[0].strip()
    return Heading(_matching(h1s, said) or said, site_name)


def _own_spans(title: str, spans: list[slice], site: "_Site", h1s: list[str]) -> list[slice]:
    """The parts of a title that are not the site's name."""
    own = [span for span in spans if not site.is_called(title[span], loosely=len(spans) > 1)]
    own = own or [span for span in spans if not site.is_called(title[span])]
    if not len(own) == len(spans) > 1 or title[own[-2].stop :].startswith(": "):
        return own
    # Nothing says which is the site's name. It comes last, unless that is the heading or far longer.
    first, last = title[own[0]], title[own[-1]]
    is_heading = letters(last) in map(letters, h1s) and len(last) > len(first)
    is_longer = len(last) > max(2 * len(first), NAME_LENGTH) and not _matching(h1s, first)
    return own[1:] if is_heading or is_longer else own[:-1]


class _Site(NamedTuple):
    host: str  # both as letters alone
    name: str
    boilerplate: Set[int]

    def is_called(self, text: str, *, loosely: bool = False) -> bool:
        """Loosely, "Example Docs" is a name of the site Example too."""
        its = letters(text)
        is_host = len(its) > 3 and its.removeprefix("the") in self.host and 2 * len(its) >= len(self.host) - 3
        is_like = (
            loosely and len(self.name) > 3 and its.startswith(self.name) and len(its) < 2 * len(self.name)
        )
        return not its or its == self.name or is_host or is_like or is_site_name(text, self.boilerplate)


def letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()


def _matching(h1s: list[str], title: str) -> str | None:
    """The heading that is most like the title, unless it only puts a label or a date before it."""
    wanted = _terms(title)

    def likeness(h1: str) -> float:
        return 2 * len(wanted & (its := _terms(h1))) / max(len(wanted) + len(its), 1)

    best = max(h1s, key=likeness, default=None)
    return best if best and likeness(best) >= ALIKE and not best.endswith(f" {title}") else None


def _terms(text: str) -> set[str]:
    return {stem(word) for word in words(text) if not is_noise(word)}


def _first_heading(page: Page, h1s: list[str]) -> str:
    """Failing an h1, a lesser heading, a line in bold or the only line above the prose."""
    if h1s:
        return h1s[0]
    lines, lead = page.sections[Section.BODY].split("\n", 20)[:20], page.sections[Section.FIRST_PARAGRAPH]
    above = lines[: lines.index(lead)] if lead in lines else lines
    marked = (
        it for kind in (Section.HEADINGS, Section.EMPHASIS) for it in page.sections[kind].split("\n", 20)
    )
    plain = above[0] if len(above) == 1 and lead else ""
    return next((it for it in marked if it and it in above), plain)[:MAX_TITLE]


def is_placeholder(title: str) -> bool:
    return _PLACEHOLDER.fullmatch(title.strip()) is not None
