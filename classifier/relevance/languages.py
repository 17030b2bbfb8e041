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
    read = {place: page for place, page in enumerate(pages) if opening_of(page)}
    if sum(not _is_plainly_english(page, table) for page in read.values()) < LEAST_PAGES:
        return []  # which spares the detector, as it takes half a second to load
    places = defaultdict(list)
    for place, page in read.items():
        if "language" not in page.memo:
            page.memo["language"] = "en" if _is_plainly_english(page, table) else _detect(opening_of(page))
        places[page.memo["language"]].append(place)
    return [group for group in sorted(places.values(), key=len)[:-1] if len(group) >= LEAST_PAGES]


def opening_of(page: Page) -> str:
    return page.sections[Section.FIRST_SENTENCES][:OPENING]


def trust_in(table: Table, page: Page) -> float:
    """How far a table's vector for this page can be trusted, from 0 to 1."""
    if (key := ("trust", table)) not in page.memo:
        page.memo[key] = familiarity(opening, table) if (opening := opening_of(page)) else 1
    trust: float = page.memo[key]
    return trust


def _is_plainly_english(page: Page, table: Table | None) -> bool:
    if table is None:
        return opening_of(page).isascii()
    return table.name == DEFAULT_TABLE and trust_in(table, page) >= 0.5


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
