"""Pages by language. Where a language is rare, all its words are rare, and it would pass for a topic."""

import re
from collections import defaultdict
from collections.abc import Sequence

from classifier.errors import InputError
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
    return _detect(text)


def language_of(page: Page) -> str:
    """Its ISO 639-1 code, by its prose if it has any."""
    prose = opening_of(page)
    return _detect(
        prose if len(prose) > OPENING / 4 else f"{page.title}\n{page.sections[Section.BODY][: 2 * OPENING]}"
    )


def typed_languages(text: str) -> list[str]:
    """The codes in a comma-separated list, in which people also write `en-GB`; none for `any`."""
    if text.strip() in ("", "any"):
        return []
    from py3langid import rank

    known = sorted(code for code, _ in rank("a"))
    codes = [re.split("[-_]", part)[0] for part in text.lower().replace(",", " ").split()]
    if unknown := [code for code in codes if code not in known]:
        raise InputError(
            f"language: {unknown[0]!r} is no code that can be detected. Expected: {', '.join(known)}."
        )
    return sorted(set(codes))


def _detect(text: str) -> str:
    from py3langid import classify

    return str(classify(text)[0])
