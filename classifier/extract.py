"""From HTML to sections and links, in one walk of the tree."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, islice

from ada_url import join_url
from lxml import etree

from classifier.markup import parse
from classifier.page import Link, Page, Place, Section

MAX_LINKS = 10_000
CONTEXT = 70  # characters kept on either side of a link
MAX_ANCHOR = 200
MAX_TITLE = 300

_UNSEEN = "script style template svg math select textarea button object audio video canvas noembed datalist"
_BLOCKS = """address article blockquote body br caption center dd details dialog div dl dt fieldset figcaption
    figure form hr legend li main ol p pre section summary table td th tr ul"""
_SKIP, _BLOCK, _HEADING, _EMPHASIS, _ANCHOR, _MENU, _BANNER, _HEAD, _EMBEDDED = range(1, 10)
_KINDS = {
    **dict.fromkeys(_UNSEEN.split(), _SKIP),
    **dict.fromkeys(_BLOCKS.split(), _BLOCK),
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], _HEADING),
    **dict.fromkeys(["b", "strong", "em", "i", "dfn"], _EMPHASIS),
    **dict.fromkeys(["nav", "aside", "footer", "menu", "noscript"], _MENU),
    **dict.fromkeys(["title", "meta", "link", "base", "input"], _HEAD),
    **dict.fromkeys(["frame", "iframe", "area"], _EMBEDDED),
    "a": _ANCHOR,
    "header": _BANNER,
}
_MENU_ROLES = frozenset(["navigation", "banner", "contentinfo", "complementary", "dialog", "search", "menu"])
_MENU_NAME = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|navheader|navfooter|menu|footer|sidebar|breadcrumbs?"
    r"|cookies?(?=[-_ ]?(?:banner|bar|consent|notice|law|popup))|consent|gdpr)(?![a-z])"
)
_CONTAINERS = frozenset(["div", "ul", "section", "table", "ol", "p"])
_REFRESH = re.compile(r"""\s*(\d+)[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Document:
    """A page, with what its markup asks of a crawler."""

    page: Page
    robots: str = ""  # the directives of its meta tags, one tag a line
    canonical: str | None = None
    refresh: str | None = None  # where a prompt meta refresh leads
    has_password_field: bool = False


def read_html(html: str, url: str = "", agent: str = "webgrove") -> Document:
    """Read a page as a browser would show it, leaving navigation out of its text but not of its links."""
    root = parse(html)
    walk = _Walk(root, trust_markup=True)
    if not walk.blocks and walk.menu_length:  # an unclosed <nav>, or a wrapper that is called "menu"
        walk = _Walk(root, trust_markup=False)
    return walk.document(url, agent)


class _Walk:
    """Collects blocks of text, and the links in each, in document order."""

    def __init__(self, root: etree._Element, trust_markup: bool) -> None:
        self.blocks: list[str] = []
        self.menu_length = 0
        self._trust_markup = trust_markup
        self._marked: dict[Section, list[str]] = {
            section: [] for section in (Section.H1, Section.HEADINGS, Section.EMPHASIS, Section.ANCHORS)
        }
        self._head: list[etree._Element] = []
        self._links: list[tuple[str, str, str, Place, bool]] = []
        self._pieces: list[str] = []  # of the block being read
        self._block_links: list[tuple[etree._Element, int, int]] = []  # with their first and last piece
        self._in_menu = False
        for top in (root, *root.itersiblings()):
            self._read(top)
        self._end_block()

    def _read(self, root: etree._Element) -> None:
        # Recursion would be neater, but pages nest deeper than Python's stack.
        pieces, kinds = self._pieces, _KINDS
        stack = []
        children = iter((root,))
        while True:
            for element in children:
                tag = element.tag
                kind = kinds.get(tag, 0) if tag.__class__ is str else _SKIP
                if kind in (_SKIP, _HEAD, _EMBEDDED):
                    self._note(element, kind)
                    if text := element.tail:
                        pieces.append(text)
                    continue
                if kind and kind != _ANCHOR and kind != _EMPHASIS:
                    if pieces or self._block_links:
                        self._end_block()
                    if not self._in_menu and self._is_menu(element, tag, kind):
                        self._in_menu, kind = True, _MENU
                    elif kind != _HEADING:
                        kind = _BLOCK
                stack.append((element, kind, children, len(self.blocks), len(pieces)))
                if text := element.text:
                    pieces.append(text)
                children = iter(element)
                break
            else:
                if not stack:
                    return
                element, kind, children, first_block, first_piece = stack.pop()
                if kind:
                    self._leave(element, kind, first_block, first_piece)
                if text := element.tail:
                    pieces.append(text)

    def _note(self, element: etree._Element, kind: int) -> None:
        if kind == _HEAD:
            self._head.append(element)
        elif kind == _EMBEDDED and (href := element.get("src") or element.get("href")):
            place = Place.PROSE if element.tag == "frame" else Place.NAVIGATION
            self._links.append((href, element.get("title") or element.get("alt") or "", "", place, False))

    def _is_menu(self, element: etree._Element, tag: str, kind: int) -> bool:
        if kind == _MENU:
            named = True
        elif kind == _BANNER:
            named = next(element.iterancestors("article", "main"), None) is None
        elif tag in _CONTAINERS:
            names = f"{element.get('class', '')} {element.get('id', '')}"
            named = (len(names) > 3 and _names_menu(names)) or element.get("role") in _MENU_ROLES
        else:
            return False
        return named and self._trust_markup and not _holds_content(element, kind)

    def _leave(self, element: etree._Element, kind: int, first_block: int, first_piece: int) -> None:
        if kind == _ANCHOR:
            self._block_links.append((element, first_piece, len(self._pieces)))
        elif kind == _EMPHASIS:
            if not self._in_menu and (text := _tidy("".join(self._pieces[first_piece:]))):
                self._marked[Section.EMPHASIS].append(text)
        else:
            if self._pieces or self._block_links:
                self._end_block()
            if kind == _MENU:
                self._in_menu = False
            elif kind == _HEADING and len(self.blocks) > first_block:
                section = Section.H1 if element.tag == "h1" else Section.HEADINGS
                self._marked[section].append(" ".join(self.blocks[first_block : first_block + 3]))

    def _end_block(self) -> None:
        pieces = self._pieces
        raw = "".join(pieces)
        if self._block_links:
            self._place_links(raw)
        pieces.clear()
        if self._in_menu:
            self.menu_length += len(raw)
        elif raw and not raw.isspace():
            self.blocks.append(_tidy(raw))

    def _place_links(self, raw: str) -> None:
        offsets = [0, *accumulate(map(len, self._pieces))]
        spans = [(a, offsets[min(first, last)], offsets[last]) for a, first, last in self._block_links]
        self._block_links.clear()
        is_prose = len(raw.strip()) > 1.5 * sum(end - start for _, start, end in spans) + 20
        place = Place.NAVIGATION if self._in_menu else Place.PROSE if is_prose else Place.LIST
        for element, start, end in spans:
            if (href := element.get("href")) is None or href.startswith("#"):
                continue
            anchor = _tidy(raw[start:end])[:MAX_ANCHOR] or _label(element)
            context = f"{raw[max(start - CONTEXT, 0) : start]} {raw[end : end + CONTEXT]}" if is_prose else ""
            rel = element.get("rel")
            self._links.append((href, anchor, context, place, rel is not None and _is_nofollow(rel)))
            if anchor and not self._in_menu:
                self._marked[Section.ANCHORS].append(anchor)

    def document(self, url: str, agent: str) -> Document:
        head = _read_head(self._head, agent)
        base = _resolve(url, head["base"]) or url if "base" in head else url
        sections = {section: "\n".join(lines) for section, lines in self._marked.items()} | {
            Section.TITLE: head.get("title", "")[:MAX_TITLE],
            Section.DESCRIPTION: head.get("description") or head.get("og:description", ""),
            Section.KEYWORDS: head.get("keywords", ""),
            Section.BODY: "\n".join(self.blocks),
        }
        resolved = {href: _resolve(base, href) for href, *_ in self._links[:MAX_LINKS]} if url else {}
        links = tuple(Link(to, *rest) for href, *rest in self._links if (to := resolved.get(href)))  # type: ignore[arg-type]
        refresh = _REFRESH.match(head.get("refresh", ""))
        return Document(
            Page.build(url, sections, links),
            head["robots"],
            _resolve(base, head["canonical"]) if "canonical" in head else None,
            _resolve(base, refresh[2]) if refresh and len(refresh[1]) == 1 else None,
            "password" in head,
        )


def _read_head(elements: list[etree._Element], agent: str) -> dict[str, str]:
    """The first value of each piece of metadata, and the robots directives all together."""
    head, robots = {}, []
    for element in reversed(elements):
        tag, get = element.tag, element.get
        if tag == "meta":
            name = (get("name") or get("property") or get("http-equiv") or "").strip().lower()
            if name in ("robots", "x-robots-tag", agent):
                robots.append(get("content", ""))
            elif name in ("description", "og:description", "keywords", "refresh"):
                head[name] = _tidy(get("content", ""))
        elif tag == "title":
            head["title"] = _tidy(element.text or "")
        elif tag == "input":
            if get("type", "").lower() == "password":
                head["password"] = ""
        elif (tag == "base" or get("rel", "").lower() == "canonical") and (href := get("href")):
            head["base" if tag == "base" else "canonical"] = href
    return head | {"robots": "\n".join(robots).lower()}


@lru_cache(maxsize=4096)
def _names_menu(names: str) -> bool:
    return _MENU_NAME.search(names.lower()) is not None


def _holds_content(element: etree._Element, kind: int) -> bool:
    """Whether something named like a menu wraps the page itself, as `class="has-sidebar"` does."""
    marks = ("main", "h1") if kind in (_MENU, _BANNER) else ("main", "h1", "article")
    found = next(element.iter(*marks), None)
    return found is not None and (found.tag != "h1" or next(element.iter("p"), None) is not None)


def _label(link: etree._Element) -> str:
    """What names a link that wraps blocks or an image."""
    image = next(link.iter("img"), None)
    text = "".join(islice(link.itertext(), 20)) if len(link) else ""  # type: ignore[arg-type]
    label = text.strip() or link.get("title") or link.get("aria-label")
    return _tidy((label or (image.get("alt", "") if image is not None else ""))[: 2 * MAX_ANCHOR])[
        :MAX_ANCHOR
    ]


def _is_nofollow(rel: str) -> bool:
    return not {"nofollow", "ugc", "sponsored"}.isdisjoint(rel.lower().replace(",", " ").split())


def _resolve(base: str, href: str) -> str | None:
    try:
        return join_url(base, href).partition("#")[0]
    except ValueError:
        return None


def _tidy(text: str) -> str:
    return " ".join(text.split())
