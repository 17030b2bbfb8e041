"""Keeps the evidence for each waiting link, and turns it into the link's score."""

import heapq
import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from classifier.features.codes import Floats
from classifier.page import Link
from classifier.relevance import MIN_SCORE
from classifier.relevance.evidence import (
    CALLED,
    COUNT,
    HUB_RATE,
    MENU,
    NAME,
    SEQUEL,
    SOURCES,
    TRAIL,
    WIDTH,
    combined,
    is_better,
    name_of,
)
from classifier.relevance.links import SITE_WIDE, LinkModel, Outlook, features
from classifier.relevance.profile import TopicProfile
from crawler.frontier.hosts import Hosts
from crawler.frontier.intake import Intake
from crawler.frontier.ledger import Ledger
from crawler.frontier.yields import Yields
from crawler.items import LISTED, SITEMAP, Candidate
from crawler.store import frontier as rows

TOP = 600  # the best waiting links, rescored whenever the models move
ROTATION = 200  # others rescored each time, so that pruned links get their turn too
LESSONS = 500  # latest articles that the link model is adapted to

# A fresh trail adds just enough to keep a link from the default pruning, and no more, to keep the order.
TRAIL_WORTH, TRAIL_MOST = 0.1, 1.02 * MIN_SCORE
FILE_WORTH = 0.02  # what is left of the score of a link that looks like an image or a download

_FILE = re.compile(
    r"\.(?:jpe?g|png|gif|svg|webp|avif|ico|bmp|tiff?|mp[34]|m4[av]|mov|avi|mkv|webm|ogg|wav|flac|zip|t?gz|bz2|xz"
    r"|7z|rar|tar|exe|msi|dmg|iso|deb|rpm|apk|jar|css|js|woff2?|ttf|docx?|xlsx?|pptx?|epub|ics|rss|atom)$",
    re.IGNORECASE,
)

Mask = NDArray[np.bool_]


class LinkScorer:
    profile: TopicProfile  # set before any link is scored

    def __init__(
        self, ledger: Ledger, intake: Intake, hosts: Hosts, yields: Yields, model: LinkModel
    ) -> None:
        self._ledger, self._intake, self._hosts, self._yields = ledger, intake, hosts, yields
        self.model = self._fitted = model
        self._lessons: deque[tuple[Floats, float]] = deque(maxlen=LESSONS)
        self._cursor = 0

    def add(self, source: Candidate, candidates: list[Candidate], links: list[Link], new: Floats) -> None:
        """Take in the evidence that one page gives for the URLs that it links to."""
        known = unpack(candidates)
        new[:, [NAME, CALLED]] = known[:, [NAME, CALLED]]
        renamed = [
            row
            for row, (it, link) in enumerate(zip(candidates, links, strict=True))
            if not it.evidence or link.anchor not in (it.anchor, "")
        ]
        names = [_name(candidates[row].url, links[row].anchor) for row in renamed]
        new[renamed, NAME], new[renamed, CALLED] = self.profile.names(names)
        for row in np.flatnonzero(is_better(known, new)).tolist():
            candidate = candidates[row]
            candidate.parent_id, candidate.depth = source.id, source.depth + 1
            if links[row].anchor and not candidate.is_sitemap:
                candidate.anchor = links[row].anchor
        self._rate(candidates, combined(known, new))

    def merge(self, candidates: list[Candidate], packed: list[bytes]) -> None:
        """Take in evidence that was gathered elsewhere."""
        if candidates:
            self._rate(candidates, combined(unpack(candidates), _rows(packed)))

    @contextmanager
    def amending(self, candidates: Collection[Candidate]) -> Iterator[tuple[list[Candidate], Floats]]:
        """Those of these links that are open, and their evidence to be changed in place."""
        links = list(filter(self.is_open, self._ledger.current(candidates)))
        yield links, (evidence := unpack(links))
        if links:
            self._rate(links, evidence)

    def is_open(self, candidate: Candidate) -> bool:
        """Whether it is scored by its evidence, and may yet be fetched."""
        return bool(candidate.evidence) and self._intake.is_open(candidate)

    def learn(self, article: Candidate, relevance: float) -> None:
        """Note what came of a link, before anything else has learnt from it."""
        if article.evidence:
            self._lessons.append((self.features([article], unpack([article]))[0], relevance))

    def rescore(self, *, rename: bool) -> None:
        """Adapt the link model, and bring a bounded number of links up to date with all that is known."""
        if self._lessons:
            self.model = self._fitted.adapted(*map(np.array, zip(*self._lessons, strict=True)))
        db = self._ledger.db
        hosts = heapq.nlargest(TOP // 5, self._hosts.with_links(), key=lambda host: host.priority)
        best = [it for host in hosts for it in rows.best_waiting(db, host.name, TOP // len(hosts))]
        others = rows.id_range(db, self._cursor, ROTATION)
        self._cursor = others[-1].id if len(others) == ROTATION else 0
        with self.amending({it.id: it for it in best + others}.values()) as (links, evidence):
            if rename and links:
                names = [_name(it.url, it.anchor) for it in links]
                evidence[:, NAME], evidence[:, CALLED] = self.profile.names(names)

    def present_score(self, candidate: Candidate) -> float:
        """What a link's evidence is worth, given how URLs like it have paid since."""
        return self._scores([candidate], unpack([candidate]))[0] if candidate.evidence else candidate.score

    def features(self, candidates: Sequence[Candidate], evidence: Floats) -> Floats:
        return features(evidence, self.outlook(candidates, evidence))

    def outlook(self, candidates: Sequence[Candidate], evidence: Floats) -> Outlook:
        hints = self.hub_hints(candidates, evidence).tolist()
        outlook = self._yields.outlook([it.url for it in candidates], hints)
        # A site that is only cited in passing is as likely to pay as its front page is to be on topic.
        outlook.hub_chance[(outlook.host_pages == 0) & (evidence[:, HUB_RATE] == 0)] = 0
        return outlook

    def are_site_wide(self, candidates: Sequence[Candidate], evidence: Floats) -> Mask:
        pages = np.array(self._yields.pages_on_host(it.url for it in candidates))
        found: Mask = evidence[:, SOURCES] > SITE_WIDE * (pages + 4)
        return found

    def hub_hints(self, candidates: Sequence[Candidate], evidence: Floats) -> Mask:
        """Where the links to a URL suggest a hub, however it looks: they turn a page, or are the menu."""
        in_menu = evidence[:, MENU] > evidence[:, COUNT] / 2
        hints: Mask = (evidence[:, SEQUEL] > 0) | in_menu & self.are_site_wide(candidates, evidence)
        return hints

    def _scores(self, candidates: Sequence[Candidate], evidence: Floats) -> list[float]:
        outlook = self.outlook(candidates, evidence)
        trail = np.minimum(TRAIL_WORTH * evidence[:, TRAIL], TRAIL_MOST)
        scores = np.minimum(
            self.model.scores(features(evidence, outlook), outlook.hub_chance) + trail, 1
        ).tolist()
        return [
            score * FILE_WORTH if _FILE.search(it.url, len(it.url) - 6) and not it.is_sitemap else score
            for it, score in zip(candidates, scores, strict=True)
        ]

    def _rate(self, candidates: Sequence[Candidate], evidence: Floats) -> None:
        packed = np.ascontiguousarray(evidence).view(f"V{4 * WIDTH}").ravel().tolist()
        for candidate, row in zip(candidates, packed, strict=True):
            candidate.evidence = row
        self._intake.rate(candidates, self._scores(candidates, evidence))


def _name(url: str, anchor: str) -> str:
    return name_of(url, "" if anchor in (LISTED, SITEMAP) else anchor)


def unpack(candidates: Sequence[Candidate]) -> Floats:
    return _rows([candidate.evidence or b"" for candidate in candidates])


def _rows(packed: list[bytes]) -> Floats:
    """An older database has shorter rows."""
    whole = (row.ljust(4 * WIDTH, b"\0") for row in packed)
    return np.frombuffer(bytearray().join(whole), np.float32).reshape(-1, WIDTH)
