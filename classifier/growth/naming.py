"""Short readable names for groups of pages."""

from collections.abc import Sequence

from classifier.growth.terms import telling_words
from classifier.page import Page


def name_topic(pages: Sequence[Page]) -> str:
    """A name for what these pages are about, when there are no others to contrast them with."""
    words = telling_words(pages, [], 1)
    return words[0][0].capitalize() if words else "Pages"
