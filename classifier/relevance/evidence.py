"""What is known of a URL from the pages that link to it, as one row of numbers."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from classifier.features.codes import Floats
from classifier.page import Link, Place
from classifier.relevance.profile import TopicProfile

# Rows are stored, so a new column goes at the end, and means "nothing known" by zero.
(
    COUNT,  # links. One in a menu counts less, here and in the sums that are divided by this
    RELEVANCE,  # of the articles that link here
    _,  # no longer used
    NEARNESS,  # of the linking pages to the topic
    CONTEXT,  # and of the text around the links
    LISTED,  # links that stand in a list
    MENU,  # and in a menu
    NAME,  # how near the anchor and the URL's words are to the topic
    TRAIL,  # what is left of the last on-topic page on the way here
    BEST,  # the worth of the page whose link gave the name
    CALLED,  # how like a category's name they are
    SOURCES,  # pages that link here
    ARTICLES,  # those of them that are no hubs
    TEASER,  # how near a hub's summary of the page is to the topic
    HUB_PRIOR,  # what was expected of the best hub that lists it
    HUB_RATE,  # and the share of that hub's items that now seem on topic
    SEQUEL,  # if it is a hub's next page: 1, and the new items on the one before
    HITS_BESIDE,  # the relevance of the pages that are listed next to it
    TRIED_BESIDE,  # and their number
) = range(WIDTH := 19)

MENU_WEIGHT = 0.2  # a link that stands on every page says little about any of them
FADING = 0.5  # of the trail, at each off-topic page that it passes through

_IS_MAXIMUM = np.isin(range(WIDTH), [TRAIL, BEST, TEASER, HUB_PRIOR, HUB_RATE])
_EXTENSION = re.compile(r"\.[a-z]{3,4}$")


class Source(NamedTuple):
    """A page, as far as its links are concerned."""

    relevance: float
    nearness: float
    trail: float = 0.0
    is_hub: bool = False


def gather(links: Sequence[Link], source: Source, profile: TopicProfile) -> Floats:
    """The evidence that one page gives for each of its links, but for their names."""
    places, out_of = np.array([link.place for link in links], np.int8), len(links)
    evidence = np.zeros((out_of, WIDTH), np.float32)
    evidence[:, COUNT] = 1
    evidence[:, BEST] = source.relevance
    evidence[:, NEARNESS] = source.nearness
    evidence[:, LISTED] = places == Place.LIST
    evidence[:, MENU] = places == Place.NAVIGATION
    if rows := [row for row, link in enumerate(links) if link.context]:
        columns = np.where(places[rows] == Place.PROSE, CONTEXT, TEASER)
        evidence[rows, columns] = profile.passages([links[row].context for row in rows])
    evidence[places == Place.NAVIGATION] *= MENU_WEIGHT
    evidence[:, TRAIL] = max(source.relevance, FADING * source.trail) / out_of**0.4
    evidence[:, SOURCES] = 1
    if not source.is_hub:
        evidence[:, ARTICLES], evidence[:, RELEVANCE] = 1, source.relevance
    return evidence


def combined(known: Floats, new: Floats) -> Floats:
    """The name is that of the better link; see `is_better`."""
    evidence = np.where(_IS_MAXIMUM, np.maximum(known, new), known + new)
    evidence[:, SEQUEL] = np.where(new[:, SEQUEL] > 0, new[:, SEQUEL], known[:, SEQUEL])
    naming = np.where(is_better(known, new)[:, None], new, known)
    evidence[:, [NAME, CALLED, BEST]] = naming[:, [NAME, CALLED, BEST]]
    return evidence


def is_better(known: Floats, new: Floats) -> np.ndarray:
    """Where the new link is the first, or clearly tells more by its name and the page that it is on."""
    gain = new[:, NAME] - known[:, NAME] + (new[:, BEST] - known[:, BEST]) / 4
    found: np.ndarray = (new[:, COUNT] > 0) & ((gain > 0.025) | (known[:, COUNT] == 0))
    return found


def revise(evidence: Floats, before: float, after: float, out_of: int) -> None:
    """Correct the evidence of an article's links, now that it is thought better or worse of."""
    evidence[:, RELEVANCE] = np.clip(evidence[:, RELEVANCE] + after - before, 0, evidence[:, ARTICLES])
    evidence[:, TRAIL] = np.maximum(evidence[:, TRAIL], after / out_of**0.4)


def name_of(url: str, anchor: str) -> str:
    """What a link calls its target: the anchor, and the last step of the URL that says anything."""
    address, _, query = url.partition("?")
    step = _EXTENSION.sub("", address.removesuffix("/index.html").rstrip("/").rpartition("/")[2])
    text = f"{anchor} {step[:100]} {query[:60]}"
    return unquote(text) if "%" in text else text
