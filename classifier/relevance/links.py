"""How promising a link is, from the evidence of every page that links to it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np
from scipy.special import expit

from classifier.features.codes import Floats
from classifier.page import Link, Place
from classifier.relevance import MIN_SCORE
from classifier.relevance.profile import TopicProfile

# One row of evidence. The first columns are sums over the links to a URL, the last two are maxima.
COUNT, RELEVANCE, SHARE, NEARNESS, CONTEXT, LISTED, MENU, NAME, TRAIL, BEST = range(10)
WIDTH = 10

MENU_WEIGHT = 0.2  # a link that stands on every page says little about any of them
FADING = 0.5  # of the trail, at each off-topic page that it passes through
# A fresh trail adds just enough to keep a link from the default pruning, and no more, to keep the order.
TRAIL_WORTH, TRAIL_MOST = 0.1, 1.02 * MIN_SCORE
FILE_WORTH = 0.02  # what is left of the score of a link that looks like an image or a download

_FILE = re.compile(
    r"\.(?:jpe?g|png|gif|svg|webp|avif|ico|bmp|tiff?|mp[34]|m4[av]|mov|avi|mkv|webm|ogg|wav|flac|zip|t?gz|bz2|xz"
    r"|7z|rar|tar|exe|msi|dmg|iso|deb|rpm|apk|jar|css|js|woff2?|ttf|docx?|xlsx?|pptx?|epub|ics|rss|atom)$",
    re.IGNORECASE,
)
_EXTENSION = re.compile(r"\.[a-z]{3,4}$")


@dataclass(frozen=True, slots=True)
class LinkModel:
    """A logistic model of whether a link leads to an on-topic page."""

    base: float = -6.6
    name: float = 9.0  # the anchor and the URL's words
    context: float = 4.5  # the text around the link
    nearness: float = 4.0  # of the linking pages to the topic
    relevance: float = 0.3  # of the linking pages, on average
    share: float = 0.4  # their relevance, each divided among its links
    indifference: float = -0.25  # being linked from many off-topic pages
    listed: float = 0.8  # standing in a list, which makes up for having no text around it
    menu: float = -0.5
    harvest: float = 2.0  # by how much its neighbours in the site have yielded more than usual

    def scores(self, evidence: Floats, harvest: Floats, urls: Sequence[str]) -> Floats:
        """From 0 to 1, roughly the chance of a hit."""
        column = evidence.T
        averaged = (
            self.context * column[CONTEXT]
            + self.nearness * column[NEARNESS]
            + self.relevance * column[RELEVANCE]
            + self.listed * column[LISTED]
            + self.menu * column[MENU]
        )
        odds = (
            self.base
            + self.name * column[NAME]
            + averaged / np.maximum(column[COUNT], MENU_WEIGHT)
            + self.share * np.log1p(20 * np.maximum(column[SHARE], 0))
            + self.indifference * np.log1p(np.maximum(column[COUNT] - column[RELEVANCE], 0))
            + self.harvest * harvest
        )
        is_file = np.array([_FILE.search(url, len(url) - 6) is not None for url in urls], bool)
        scores: Floats = np.minimum(expit(odds) + np.minimum(TRAIL_WORTH * column[TRAIL], TRAIL_MOST), 1)
        return np.where(is_file, scores * FILE_WORTH, scores)


def gather(
    links: Sequence[Link],
    profile: TopicProfile,
    *,
    relevance: float,
    nearness: float,
    trail: float,
    out_of: int,
) -> Floats:
    """The evidence that one page gives for these of its `out_of` links, but for their names."""
    places = np.array([link.place for link in links], np.int8)
    evidence = np.zeros((len(links), WIDTH), np.float32)
    evidence[:, COUNT] = 1
    evidence[:, RELEVANCE] = evidence[:, BEST] = relevance
    evidence[:, SHARE] = relevance / out_of
    evidence[:, NEARNESS] = nearness
    evidence[:, LISTED] = places == Place.LIST
    evidence[:, MENU] = places == Place.NAVIGATION
    evidence[:, TRAIL] = max(relevance, FADING * trail) / out_of**0.4
    if len(prose := np.flatnonzero(places == Place.PROSE)):
        evidence[prose, CONTEXT] = profile.passages([links[row].context for row in prose.tolist()])
    evidence[places == Place.NAVIGATION] *= MENU_WEIGHT
    return evidence


def combined(known: Floats, new: Floats) -> Floats:
    evidence = known + new
    evidence[:, TRAIL:] = np.maximum(known[:, TRAIL:], new[:, TRAIL:])
    return evidence


def revise(evidence: Floats, before: float, after: float, out_of: int) -> None:
    """Correct the evidence of a page's links, now that the page is thought better or worse of."""
    evidence[:, RELEVANCE] = np.clip(evidence[:, RELEVANCE] + after - before, 0, evidence[:, COUNT])
    evidence[:, SHARE] += (after - before) / out_of
    evidence[:, TRAIL] = np.maximum(evidence[:, TRAIL], after / out_of**0.4)


def name_of(url: str, anchor: str) -> str:
    """What a link calls its target: the anchor, and the last step of the URL that says anything."""
    address, _, query = url.partition("?")
    step = _EXTENSION.sub("", address.removesuffix("/index.html").rstrip("/").rpartition("/")[2])
    text = f"{anchor} {step[:100]} {query[:60]}"
    return unquote(text) if "%" in text else text
