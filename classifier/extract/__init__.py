"""From HTML to sections and links, in one pass over the tree."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from ada_url import join_url
from lxml import etree

from classifier.extract.byline import read_byline
from classifier.extract.embedded import embedded_text
from classifier.extract.head import prompt_refresh, read_head, scripted_refresh
from classifier.extract.markup import parse
from classifier.extract.menus import MENU, holding_the_text, menus
from classifier.extract.titles import MAX_TITLE
from classifier.page import PARAGRAPH_LENGTH, ROUTE, Byline, Link, Page, Place, Section, with_route

MAX_LINKS = 10_000
CONTEXT = 70  # characters kept on either side of a link
PROSE = 25  # of them, with which a link stands in prose and not in a list
MAX_ANCHOR = 200
SPARSE = 2_000  # characters; a page with less text may have its article where none is expected
STUB = 200  # characters; a page with more text is more than a note that it has moved

SOFT_HYPHEN = "\xad"

# The marks that flatten.xsl leaves.
_BLOCK, _LINK, _FIELD, _LINK_END = "\ufdd0", "\ufdd7", "\ufdd8", "\ufdd9"
_SPANS = {
    Section.H1: re.compile("\ufdd1([^\ufdd1\ufdd2]{0,1000})"),
    Section.HEADINGS: re.compile("\ufdd3([^\ufdd3\ufdd4]{0,1000})"),
    Section.EMPHASIS: re.compile("\ufdd5([^\ufdd0\ufdd5\ufdd6]*)"),
}
_INLINE_MARKS = "\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5\ufdd6\ufdd7\ufdd8\ufdd9"
_MARKS = re.compile("[\ufdd0-\ufdd9]")


@dataclass(frozen=True, slots=True)
class Document:
    """A page, with what its markup asks of a crawler."""

    page: Page
    robots: str = ""  # the directives of its meta tags, one tag a line
    canonical: str | None = None
    refresh: str | None = None  # where a prompt meta refresh leads
    has_password_field: bool = False
    feed: str | None = None
    byline: Byline = Byline()  # noqa: RUF009
    html: str = ""


def read_html(html: str, url: str = "", agent: str = "webgrove", *, routes: bool = False) -> Document:
    """Read a page as a browser would show it, leaving navigation out of its text but not of its links.

    With `routes`, links such as #/guide lead to pages of their own, as they do in an application.
    """
    root = parse(html)
    head = read_head(root, agent)
    base = (head.base and resolve(url, head.base)) or url
    sections, links = read_content(root)
    sections[Section.TITLE] = _tidy(head.title)[:MAX_TITLE]
    sections[Section.DESCRIPTION], sections[Section.KEYWORDS] = _tidy(head.description), _tidy(head.keywords)
    if head.next:
        links.append((head.next, "", "", Place.NAVIGATION, False, True))
    hrefs = {link[0] for link in links if url and (routes or link[0][0] != "#")}
    resolved = {href: _route(base, href, url) if routes else resolve(base, href) for href in hrefs}
    absolute = [Link(to, *rest) for href, *rest in links if (to := resolved.get(href))]  # type: ignore[arg-type]
    page = Page.build(url, sections, tuple(absolute))
    return Document(
        page,
        head.robots,
        resolve(base, head.canonical) if head.canonical else None,
        prompt_refresh(
            head.refresh or (scripted_refresh(root) if len(sections[Section.BODY]) < STUB else ""), base
        ),
        head.has_password_field,
        resolve(base, head.feed) if head.feed else None,
        read_byline(root, head.meta, page),
        html,
    )


@cache
def _flatten() -> etree.XSLT:
    stylesheet = etree.XML(files(__package__).joinpath("flatten.xsl").read_bytes())
    return etree.XSLT(stylesheet)


_RawLink = tuple[str, str, str, Place, bool, bool]


def read_content(root: etree._Element) -> tuple[dict[Section, str], list[_RawLink]]:
    """Leaves the tree with its navigation marked, and with any text that only its scripts had."""
    tags = {element: element.tag for element in menus(root)}
    for element in tags:
        element.tag = MENU
    sections, links = read_body(root)
    if (length := len(sections[Section.BODY])) >= SPARSE:
        return sections, links
    for element, tag in tags.items():
        element.tag = tag
    # An empty page has an unclosed <nav>, or a wrapper that is called "menu".
    freed = holding_the_text([*tags], length)
    is_bare = length < STUB or max(map(len, sections[Section.BODY].split("\n"))) < PARAGRAPH_LENGTH
    if is_bare and not freed and len(markup := embedded_text(root)) > 2 * length:
        root.append(added := parse(markup))
        freed = [added]
    freed = freed or ([] if length else [*tags])
    for element in tags:
        element.tag = MENU
    for element in freed:
        element.tag = "div"
    return read_body(root) if freed else (sections, links)


def read_body(root: etree._Element) -> tuple[dict[Section, str], list[_RawLink]]:
    first, *parts = str(_flatten()(root)).replace(SOFT_HYPHEN, "").split(_LINK)
    cells = [found for part in parts if len(found := part.split(_FIELD, 4)) == 5]
    # Menu links leave nothing in the text. The others keep their marks, to show where they stand.
    pieces = [text.partition(_LINK_END)[2] if kind == "menu" else _LINK + text for kind, *_, text in cells]
    text = _tidy(first + "".join(pieces))
    sections = {section: _lines(_plain("\n".join(span.findall(text)))) for section, span in _SPANS.items()}
    sections[Section.BODY] = "\n".join(filter(None, map(str.strip, _plain(text).split(_BLOCK))))
    links = _read_links(cells[:MAX_LINKS], text)
    sections[Section.ANCHORS] = "\n".join(
        [link[1] for link in links if link[0] and link[1] and link[3] != Place.NAVIGATION]
    )
    return sections, [link for link in links if link[0] and (link[0][0] != "#" or link[0].startswith(ROUTE))]


def _read_links(cells: list[list[str]], text: str) -> list[_RawLink]:
    """`text` has a mark at the start of each link that is not in a menu."""
    links, start = [], -1
    for kind, href, rel, label, rest in cells:
        anchor = rest.partition(_LINK_END)[0]
        anchor = _tidy(anchor if anchor.isascii() else _MARKS.sub(_space_for_block, anchor)) or _tidy(label)
        place, context = Place.NAVIGATION, ""
        if kind != "menu":
            start = text.find(_LINK, start + 1)
            end = text.find(_LINK_END, start, start + 10 * MAX_ANCHOR) + 1 or start
            before = text[max(start - CONTEXT, 0) : start].rpartition(_BLOCK)[2]
            after = text[end : end + CONTEXT].partition(_BLOCK)[0]
            place = Place.PROSE if len(before) + len(after) >= PROSE or kind == "frame" else Place.LIST
            if place is Place.PROSE:
                context = _MARKS.sub("", f"{before} {after}")
        links.append((href.strip(), anchor[:MAX_ANCHOR], context, place, *_relations(rel)))
    return links


@lru_cache(maxsize=1_000)
def _relations(rel: str) -> tuple[bool, bool]:
    """Whether a link is not to be followed, and whether it leads to the next page."""
    relations = rel.lower().replace(",", " ").split()
    return not {"nofollow", "ugc", "sponsored"}.isdisjoint(relations), "next" in relations


def resolve(base: str, href: str) -> str | None:
    """The full address without its fragment, or None if it is no address."""
    try:
        return join_url(base, href).partition("#")[0]
    except ValueError:
        return None


def _route(base: str, href: str, own: str) -> str | None:
    """A link that only adds a query to the page's own route leads to a heading on it."""
    if not (address := resolve(base, href)):
        return None
    url = with_route(f"{address}#{href.partition('#')[2]}")
    route, has_query, _ = url.partition("#")[2].partition("?")
    return None if has_query and own == f"{address}#{route}" else url


def _space_for_block(mark: re.Match[str]) -> str:
    return " " if mark[0] == _BLOCK else ""


def _plain(text: str) -> str:
    """The text without its marks, but for those between blocks."""
    for mark in _INLINE_MARKS:
        text = text.replace(mark, "")
    while "  " in text:
        text = text.replace("  ", " ")
    return text


def _lines(text: str) -> str:
    return "\n".join(filter(None, map(_tidy, text.replace(_BLOCK, " ").split("\n"))))


def _tidy(text: str) -> str:
    return " ".join(text.replace(SOFT_HYPHEN, "").split())
