"""Listing pages: tag, author, date and section archives, tables of contents, and most front pages.

An article starts with prose of its own, whatever follows. A listing starts with the headline of another page,
and most of its text stands under such headlines.
"""

import re
from dataclasses import dataclass

from classifier.extract.titles import letters
from classifier.page import Link, Page, Place, Section

LISTING = "index page"

# All in characters.
SENTENCE = 60  # shorter blocks are labels, dates and bylines
HEADLINE = 15  # shorter links are buttons, tags and names
SECTION_NAME = 30  # a page whose own headline is longer is about one thing
INTRODUCTION = 300  # of prose that a listing may have before its first headline
TEASER = 400  # of prose under a headline, unless it is a whole post

SEVERAL = 3  # headlines, without which only its address or a whole post gives a listing away
LINKED_SHARE = 0.75  # of the text of a page that is little but links

_ARCHIVE_URL = re.compile(
    r"/(?:tags?|categor(?:y|ies)|authors?|label)(?:/[^/?]*)?/?$"
    r"|/page/\d+|[?&](?:paged|tag|cat|author)=|/(?:19|20)\d\d(?:/\d\d?){0,2}/?$"
)
_FRONT_PAGE = re.compile(r"[^/]*//[^/]*/(?:[a-z]{2}(?:-[a-z]{2})?/)?(?:index\.[a-z]+)?", re.IGNORECASE)


@dataclass(slots=True)
class _Outline:
    headline: str = ""  # the page's own, which its title repeats
    lead: int = 0  # characters of prose before any other page's headline
    has_subheading: bool = False  # between the lead and those headlines, such as "Related"
    own: int = 0  # characters of prose under no other page's headline
    borrowed: int = 0  # and under one
    headlines: int = 0  # of other pages
    posts: int = 0  # those of them that are headings


def is_listing(page: Page) -> bool:
    """Whether a page is there to lead to others: worth following, not listing."""
    if _is_mostly_links(page):
        return True
    if is_front_page(page.url) and not page.sections[Section.FIRST_PARAGRAPH]:
        return len(listed_links(page)) >= SEVERAL
    found = _outline(page, has_whole_posts=is_archive(page.url) or is_front_page(page.url))
    if is_archive(page.url):
        return not found.headline or found.borrowed > found.own or found.own < INTRODUCTION
    if found.borrowed <= found.own or found.lead >= INTRODUCTION:
        return False
    if found.posts and len(_headings(page) - {""}) - found.posts > max(found.posts, SEVERAL):
        return False  # most of its headings are its own, so the linked ones are no headlines
    if found.headline:
        is_article = len(found.headline) > SECTION_NAME or found.has_subheading
        return found.headlines >= SEVERAL and not is_article
    return found.headlines >= SEVERAL or found.posts > 0


def is_front_page(url: str) -> bool:
    return _FRONT_PAGE.fullmatch(url) is not None


def is_archive(url: str) -> bool:
    """Whether an address looks like that of a tag, a section, an author, a date or a later page."""
    return _ARCHIVE_URL.search(url) is not None


def listed_links(page: Page) -> list[Link]:
    """The links to the pages that a listing is made of, or failing those all that lead into its site."""
    headings = _headings(page)
    headlines = [
        link
        for link in _onward_links(page)
        if link.anchor in headings or (link.place is Place.LIST and len(link.anchor) >= HEADLINE)
    ]
    first: dict[str, Link] = {}
    for link in headlines or _onward_links(page) or _onward_links(page, in_menus=True):
        if not link.nofollow and not is_archive(link.url):
            first.setdefault(link.url, link)
    return list(first.values())


def _is_mostly_links(page: Page) -> bool:
    body, anchors = page.sections[Section.BODY], page.sections[Section.ANCHORS]
    length = len(body) - len(page.sections[Section.H1])
    if len(anchors) <= LINKED_SHARE * length:
        return False
    # An anchor outlasts the block of boilerplate that it stood in.
    shown = [anchor for anchor in anchors.split("\n", 300) if "\n" in anchor or anchor in body]
    linked = sum(map(len, shown)) + len(shown)
    has_prose = bool(page.sections[Section.LAST_PARAGRAPH])
    return len(shown) >= SEVERAL and linked > (0.9 if has_prose else LINKED_SHARE) * length


def _outline(page: Page, *, has_whole_posts: bool) -> _Outline:
    anchors = {link.anchor for link in _onward_links(page)}
    labels = "\n".join(anchors)  # "Continue reading Barn owls" also makes a headline of its heading
    headings, title = _headings(page), letters(page.sections[Section.TITLE])
    found, room = _Outline(), 0.0
    for line in page.sections[Section.BODY].split("\n"):
        is_heading = line in headings
        is_sole_h1 = line == page.sections[Section.H1] and not found.posts and line not in anchors
        if is_heading and not found.headline and (is_sole_h1 or _is_titled(line, title, line in anchors)):
            found, room = _Outline(headline=line, lead=found.own, own=found.own), 0
        elif is_heading and (line in anchors or (len(line) >= HEADLINE and line in labels)):
            found.headlines += 1
            found.posts += 1
            found.borrowed += len(line)
            # Under a headline of its own, a page heads its chapters or its posters with links too.
            room = TEASER if found.headline and not has_whole_posts else float("inf")
        elif is_heading:
            found.has_subheading |= found.lead > 0 and not found.headlines
        elif line in anchors:
            if len(line) >= HEADLINE:
                found.headlines += 1
                found.borrowed += len(line)
                room = max(room, TEASER)
        elif SENTENCE <= len(line) <= room:
            found.borrowed += len(line)
            room -= len(line)
        elif len(line) >= SENTENCE:
            found.own += len(line)
            found.lead += 0 if found.headlines else len(line)
            room = 0
    return found


def _is_titled(heading: str, title: str, is_link: bool) -> bool:
    """Whether the title repeats a heading. A post may be called like the tag that it stands under."""
    its = letters(heading)
    is_telling = not is_link or len(heading) >= HEADLINE or 2 * len(its) > len(title)
    return bool(its) and its in title and is_telling


def _onward_links(page: Page, *, in_menus: bool = False) -> list[Link]:
    """Those in the content that lead to another page of the site, and not merely up."""
    origin, here = "/".join(page.url.split("/", 3)[:3]) + "/", page.url.rstrip("/") + "/"
    return [
        link
        for link in page.links
        if (link.place is Place.NAVIGATION) == in_menus
        and link.url.startswith(origin)
        and not here.startswith(link.url.rstrip("/") + "/")
    ]


def _headings(page: Page) -> set[str]:
    return {*page.sections[Section.H1].split("\n"), *page.sections[Section.HEADINGS].split("\n")}
