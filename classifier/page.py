"""The plain records that crawling, training and reports all pass around."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any, NamedTuple, Self
from urllib.parse import unquote


class Section(StrEnum):
    TITLE = "title"
    H1 = "h1"
    HEADINGS = "headings"  # h2 and below
    DESCRIPTION = "description"
    KEYWORDS = "keywords"
    EMPHASIS = "emphasis"
    BODY = "body"  # all visible text but navigation, so it repeats headings, emphasis and anchors
    ANCHORS = "anchors"
    FIRST_PARAGRAPH = "first_paragraph"
    LAST_PARAGRAPH = "last_paragraph"
    FIRST_SENTENCES = "first_sentences"
    URL = "url"


# These come from the markup and are what gets stored. The others follow from the body and the URL.
EXTRACTED = tuple(Section)[:8]

# Nachtnebl's table 3.1, which has no row for anchors or the URL.
DEFAULT_WEIGHTS: Mapping[Section, float] = {
    Section.TITLE: 4,
    Section.H1: 4,
    Section.HEADINGS: 3,
    Section.DESCRIPTION: 2,
    Section.KEYWORDS: 2,
    Section.EMPHASIS: 2,
    Section.BODY: 1,
    Section.ANCHORS: 1,
    Section.FIRST_PARAGRAPH: 3,
    Section.LAST_PARAGRAPH: 3,
    Section.FIRST_SENTENCES: 3,
    Section.URL: 1,
}

PARAGRAPH_LENGTH = 80  # characters; shorter blocks are labels, captions and list items
_SENTENCE_END = re.compile(r"[.!?؟।。！？](?:(?=\s)|(?<=[。！？]))")


class Place(IntEnum):
    """Where on its page a link stands."""

    PROSE = 0
    LIST = 1  # in the content, but with little text around it
    NAVIGATION = 2


ROUTE = ("#/", "#!/")  # how the fragments start that are pages of an application


def with_route(url: str) -> str:
    """An address without its fragment, unless that is a route such as #/guide."""
    address, mark, fragment = url.partition("#")
    return url if (mark + fragment).startswith(ROUTE) and fragment.lstrip("!/").partition("?")[0] else address


class Link(NamedTuple):
    url: str  # absolute, with no fragment but a route
    anchor: str = ""
    context: str = ""  # the text on either side; in a list, the teaser under it
    place: Place = Place.PROSE
    nofollow: bool = False
    is_next: bool = False  # it leads to the next page of a series


@dataclass(frozen=True, slots=True)
class Page:
    """A page's text by section: one block a line, with its case and punctuation."""

    url: str  # after redirects; empty for text that has no address
    sections: Mapping[Section, str]
    links: tuple[Link, ...] = ()
    parts: tuple["Page", ...] = ()  # if it stands for a whole site, the sample that it is judged by
    # What has been computed from this page, so that whoever asks second gets it free.
    memo: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def build(cls, url: str, extracted: Mapping[Section, str], links: tuple[Link, ...] = ()) -> Self:
        """Make a page that has every section, deriving those that follow from the body and the URL."""
        sections = {section: extracted.get(section, "") for section in EXTRACTED}
        paragraphs = [line for line in sections[Section.BODY].split("\n") if len(line) >= PARAGRAPH_LENGTH]
        sections[Section.FIRST_PARAGRAPH] = paragraphs[0] if paragraphs else ""
        sections[Section.LAST_PARAGRAPH] = paragraphs[-1] if len(paragraphs) > 1 else ""
        sections[Section.FIRST_SENTENCES] = "\n".join(map(first_sentence, paragraphs))
        sections[Section.URL] = unquote(url.partition("://")[2])
        return cls(url, sections, links)

    @classmethod
    def from_text(cls, text: str, url: str = "", title: str = "") -> Self:
        """Make a page of plain text, in which a blank line ends a paragraph."""
        blocks = (" ".join(block.split()) for block in re.split(r"\n\s*\n", text.replace("\0", "")))
        return cls.build(url, {Section.TITLE: title, Section.BODY: "\n".join(filter(None, blocks))})

    @property
    def title(self) -> str:
        return self.sections[Section.TITLE] or self.sections[Section.H1].partition("\n")[0]

    @property
    def host(self) -> str:
        """The host name without its port, or nothing if the page has no web address."""
        authority = self.url.partition("://")[2].partition("/")[0]
        return authority if authority.endswith("]") else authority.rsplit(":", 1)[0]


@dataclass(frozen=True, slots=True)
class Example:
    page: Page
    categories: tuple[int, ...]  # ids in the tree


class Byline(NamedTuple):
    """What a page's markup says of where it comes from."""

    site_name: str = ""
    shared_as: str = ""  # the title that it wants on social media
    author: str = ""
    published: str = ""  # an ISO date


class Wording(NamedTuple):
    """How a directory presents a page."""

    title: str
    description: str
    site_name: str


def first_sentence(paragraph: str) -> str:
    end = _SENTENCE_END.search(paragraph)
    return paragraph[: end.end()] if end else paragraph
