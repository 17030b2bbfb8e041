"""Pages by language. Where a language is rare, all its words are rare, and it would pass for a topic."""

from collections import defaultdict
from collections.abc import Sequence

from classifier.page import Page, Section
from classifier.tables import familiarity
from classifier.tables.building import DEFAULT_TABLE
from classifier.tables.embedding import Table

OPENING = 600  # characters that show a page's language
LEAST_PAGES = 8  # of a language; fewer cannot show which of its words are common


def minorities(pages: Sequence[Page], table: Table | None) -> list[list[int]]:
    """The places of the pages in each language but the commonest."""
    places = defaultdict(list)
    for place, page in enumerate(pages):
        if opening := opening_of(page):
            if "language" not in page.memo:
                page.memo["language"] = _language(opening, table)
            places[page.memo["language"]].append(place)
    return [group for group in sorted(places.values(), key=len)[:-1] if len(group) >= LEAST_PAGES]


def opening_of(page: Page) -> str:
    return page.sections[Section.FIRST_SENTENCES][:OPENING]


def _language(text: str, table: Table | None) -> str:
    """The detector takes half a second to load, which a crawl in plain English is spared."""
    if text.isascii() if table is None else table.name == DEFAULT_TABLE and familiarity(text, table) >= 0.5:
        return "en"
    from py3langid import classify

    return str(classify(text)[0])
