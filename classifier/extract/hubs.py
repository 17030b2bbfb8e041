"""The links of a listing page: which are headlines with a teaser, and which turn the page."""

import re

from classifier.extract.listings import HEADLINE
from classifier.page import Link, Page, Place, Section

TEASER = 300  # characters that are read under a headline

# After the address of a first page: /page/2/, ?seite=2, /p2, _2.html
_PAGE_NUMBER = re.compile(r"[/?&_-]{1,2}(?:[^\W\d]{1,12}[/=_-]?)?\d{1,3}(?:/|\.[a-z]{3,4})?")
_FILE_NAME = re.compile(r"(?:/index)?(?:\.[a-z]{3,4})?/?$")
_LAST_NUMBER = re.compile(r"(.*\D)(\d{1,5})(\D*)", re.DOTALL)


def hub_links(page: Page) -> list[Link]:
    """A listing's links, with each headline standing for its dates, pictures and "read more" too."""
    teasers, turns = _teasers(page), _Pagination(page.url)
    headlines = {it.url for it in page.links if it.place is Place.LIST and it.anchor in teasers}
    links = []
    for link in page.links:
        if link.url not in headlines:
            links.append(link._replace(is_next=True) if turns.leads_on(link) else link)
        elif link.place is Place.LIST and link.anchor in teasers:
            links.append(link._replace(context=teasers[link.anchor]))
    return links


def _teasers(page: Page) -> dict[str, str]:
    """The text under each headline, up to the next."""
    anchors = {it.anchor for it in page.links if it.place is Place.LIST and len(it.anchor) >= HEADLINE}
    teasers: dict[str, str] = {}
    headline = None
    for line in page.sections[Section.BODY].split("\n"):
        if line in anchors:
            teasers.setdefault(headline := line, "")
        elif headline and len(teasers[headline]) < TEASER:
            teasers[headline] = f"{teasers[headline]} {line}"[:TEASER]
    return teasers


class _Pagination:
    """Tells a listing's other pages by their addresses, in any language."""

    def __init__(self, url: str) -> None:
        path = url.find("/", url.find("//") + 2)
        self._stem = url[:path] + _FILE_NAME.sub("", url[path:], count=1)
        self._numbered = _LAST_NUMBER.fullmatch(url) if re.search(r"\d", url[path:]) else None

    def leads_on(self, link: Link) -> bool:
        if link.url.startswith(self._stem) and _PAGE_NUMBER.fullmatch(link.url, len(self._stem)):
            return True
        if not (ours := self._numbered) or not link.url.startswith(ours[1]):
            return False
        number = link.url[len(ours[1]) :].removesuffix(ours[3])
        # Sections may be numbered too, but then they have names.
        return number.isdecimal() and (link.anchor.isdecimal() or number == str(int(ours[2]) + 1))
