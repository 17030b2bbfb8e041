"""A sentence or two that say what a page is about."""

import re
from collections.abc import Set
from html import unescape

import regex
from w3lib.html import remove_tags

from classifier.extract.boilerplate import is_site_name, title_parts
from classifier.extract.titles import heading_of
from classifier.features.text import is_noise, is_unspaced, words
from classifier.page import Byline, Page, Section, Wording

LENGTH = 240  # characters, of which a Chinese one counts twice
SHORT = 40  # less is a label or a slogan
BLOCKS, CANDIDATES = 200, 8  # that are looked at, and of those the paragraphs that are compared

_ESCAPED = re.compile(r"</?(?:p|a|b|i|br|em|div|img|span|strong)\b[^<>]*>|&#?\w{2,8};")
_NOTICES = (
    *("©", "all rights reserved", "affiliate link", "affiliate commission", "use cookies", "uses cookies"),
    *("enable javascript", "your browser", "click here", "redirects here", "{", '="'),
)
_CREDIT = re.compile(
    r"\W*(?:(?:by|posted|published|written|updated|last updated|filed under)\b.{0,100}\b\d{4}\b.{0,60}$"
    r"|(?:photo|image|picture|illustration|figure|fig\.|credit|source)s?(?: \d| by|:| credit)"
    r"|(?:copyright|c\))\W+\d{4}|for other uses|this (?:article|page) is about)"
)
# A stop after an initial or a short capitalised word is that of an abbreviation.
_SENTENCE_END = regex.compile(
    r"""(?:(?<!\b(?:\p{Lu}\p{Ll}{0,2}|\p{L}))\.|[!?؟।])["”’»)]?(?= [^\p{Ll}\d]|$)|[。！？][」』”]?"""
)
_COPULA = re.compile(r" (?:is|are|was|were|refers|ist|sind|est|sont|es|è|é|—) |是|である")
_STOP = re.compile(r"""[.!?؟।。！？…]["”’»)」』\]]?$""")


def wording_of(page: Page, byline: Byline | None = None, boilerplate: Set[int] = frozenset()) -> Wording:
    title, site_name = heading_of(page, *(byline or Byline())[:2], boilerplate)
    return Wording(title or page.url, describe(page, title), site_name)


def reworded(page: Page, old: Wording, boilerplate: Set[int]) -> Wording:
    """Once more of a host is known. The markup had a say in the old title, so only a doubtful one changes."""
    if old.title == page.title or any(is_site_name(it, boilerplate) for it in title_parts(old.title)):
        return wording_of(page, Byline(old.site_name), boilerplate)
    return old._replace(description=describe(page, old.title))


def own_description(page: Page) -> str:
    """What a page's markup says that it is, if that is more than its title or a stock phrase."""
    own = _plain(page.sections[Section.DESCRIPTION])
    return _shorten(own) if own != page.title and not _is_furniture(own) else ""


def describe(page: Page, title: str) -> str:
    """The page's own description if it is about this page, or else the paragraph that introduces it."""
    subject, own = _telling(title), _plain(page.sections[Section.DESCRIPTION])
    is_usable = _size(own) >= SHORT and own != title and not _is_furniture(own)
    if is_usable and subject.intersection(words(own)):
        return _shorten(own)
    paragraphs, its = _paragraphs(page), _telling(own)
    if is_usable and (
        not paragraphs or 2 * len(its.intersection(words(" ".join(paragraphs)[:2_000]))) >= len(its)
    ):
        return _shorten(own)
    if not paragraphs:
        return _shorten(own or max(_blocks(page), key=len, default=""))
    best = max(range(len(paragraphs)), key=lambda at: _worth(paragraphs[at], subject) - at / 4)
    return _shorten(paragraphs[best])


def _worth(paragraph: str, subject: set[str]) -> float:
    """An introduction names its subject, says what it is, and is longer and less crowded than a caption."""
    named = len(subject & set(words(paragraph[: LENGTH // 2]))) / max(min(len(subject), 2), 1)
    opening = _SENTENCE_END.split(paragraph[: 2 * LENGTH], 1)[0]
    defines = named > 0 and _COPULA.search(opening) is not None
    length = min(_size(paragraph) / LENGTH, 1)
    return 0.6 * min(named, 1) + 0.5 * defines + length - 2 * max(_crowding(paragraph) - 0.3, 0)


def _crowding(text: str) -> float:
    """The share of figures and capitalised words, of which a fact box is made."""
    tokens = [] if is_unspaced(text[:50]) else text[: 2 * LENGTH].split()
    return sum(it[0].isupper() or it[0].isdigit() for it in tokens) / max(len(tokens), 1)


def _blocks(page: Page) -> list[str]:
    labels = {it for section in (Section.H1, Section.HEADINGS) for it in page.sections[section].split("\n")}
    labels.update(page.sections[Section.ANCHORS].split("\n"))
    return [it for it in page.sections[Section.BODY].split("\n", BLOCKS)[:BLOCKS] if it not in labels]


def _paragraphs(page: Page) -> list[str]:
    found = []
    for block in _blocks(page):
        if _size(block) >= SHORT and _is_prose(text := _plain(block)):
            found.append(text)
            if len(found) == CANDIDATES:
                break
    return found


def _is_prose(text: str) -> bool:
    has_sentence = _STOP.search(text[-3:]) or _SENTENCE_END.search(text[: 2 * LENGTH])
    return bool(has_sentence) and _crowding(text) < 0.6 and not _is_furniture(text)


def _is_furniture(text: str) -> bool:
    start = text[:LENGTH].lower()
    return any(it in start for it in _NOTICES) or start.count("|") > 1 or _CREDIT.match(start) is not None


def _telling(text: str) -> set[str]:
    return {word for word in words(text) if not is_noise(word)}


def _size(text: str) -> int:
    return len(text) * (2 if is_unspaced(text[:50]) else 1)


def _plain(text: str) -> str:
    """Without the markup that a site has escaped once too often."""
    return " ".join(remove_tags(unescape(text[:2_000])).split()) if _ESCAPED.search(text[:2_000]) else text


def _shorten(text: str) -> str:
    room = LENGTH * len(text) // max(_size(text), 1)
    if len(text) <= room:
        return text
    ends = [
        it.end() for it in _SENTENCE_END.finditer(text[: 2 * room]) if room / 4 <= it.end() <= 1.25 * room
    ]
    if ends:
        return text[: max((it for it in ends if it <= room), default=ends[0])]
    space = text.rfind(" ", room * 3 // 4, room)
    return text[: space if space > 0 else room].rstrip(",;:，、") + "…"
