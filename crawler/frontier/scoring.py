"""Keeps the evidence for each waiting link, and turns it into the link's score."""

import heapq
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from classifier.features.codes import Floats
from classifier.page import Link
from classifier.relevance import links as model
from classifier.relevance.links import BEST, NAME, TRAIL, WIDTH, LinkModel
from classifier.relevance.profile import TopicProfile
from crawler.frontier.hosts import Hosts
from crawler.frontier.intake import Intake
from crawler.frontier.ledger import Ledger
from crawler.frontier.yields import Yields
from crawler.items import Candidate
from crawler.store import frontier as rows
from crawler.store.visits import recent_outcomes

TOP = 600  # the best waiting links, rescored whenever the models move
ROTATION = 200  # others rescored each time, so that pruned links get their turn too
OUTCOMES = 50_000  # earlier pages whose yield a continued crawl starts from

_NO_EVIDENCE = bytes(4 * WIDTH)


class LinkScorer:
    profile: TopicProfile  # set before any link is scored

    def __init__(self, ledger: Ledger, intake: Intake, hosts: Hosts, link_model: LinkModel) -> None:
        self._ledger, self._intake, self._hosts, self._model = ledger, intake, hosts, link_model
        self.yields = Yields(recent_outcomes(ledger.db, OUTCOMES))
        self._cursor = 0

    def add(
        self,
        source: Candidate,
        candidates: list[Candidate],
        links: list[Link],
        relevance: float,
        nearness: float,
    ) -> None:
        """Take in what one page says about the URLs that it links to."""
        if not candidates:
            return
        trail = float(_unpack([source])[0, TRAIL])
        new = model.gather(
            links, self.profile, relevance=relevance, nearness=nearness, trail=trail, out_of=len(links)
        )
        known = _unpack(candidates)
        evidence = model.combined(known, new)
        better = np.flatnonzero(_is_better(known, new)).tolist()
        for row in better:
            candidate = candidates[row]
            candidate.parent_id, candidate.depth = source.id, source.depth + 1
            candidate.anchor = links[row].anchor or candidate.anchor
        evidence[better, NAME] = self._names([candidates[row] for row in better])
        self._rate(candidates, evidence)

    def merge(self, candidates: list[Candidate], packed: list[bytes]) -> None:
        """Take in evidence that was gathered elsewhere."""
        if candidates:
            known, new = _unpack(candidates), _rows(packed)
            evidence = model.combined(known, new)
            evidence[:, NAME] = np.where(_is_better(known, new), new[:, NAME], known[:, NAME])
            self._rate(candidates, evidence)

    def revise(self, source_id: int, before: float, after: float) -> None:
        """Pass a new opinion of a page on to its links."""
        linked = rows.linked_from(self._ledger.db, source_id)
        if candidates := self._open(linked):
            evidence = _unpack(candidates)
            model.revise(evidence, before, after, len(linked))
            self._rate(candidates, evidence)

    def rescore(self) -> None:
        """Bring a bounded number of links up to date with the profile."""
        db = self._ledger.db
        hosts = heapq.nlargest(TOP // 5, self._hosts.with_links(), key=lambda host: host.priority)
        best = [
            candidate for host in hosts for candidate in rows.best_waiting(db, host.name, TOP // len(hosts))
        ]
        others = rows.id_range(db, self._cursor, ROTATION)
        self._cursor = others[-1].id if len(others) == ROTATION else 0
        if candidates := [
            it for it in self._open(list({it.id: it for it in best + others}.values())) if it.evidence
        ]:
            evidence = _unpack(candidates)
            evidence[:, NAME] = self._names(candidates)
            self._rate(candidates, evidence)

    def present_score(self, candidate: Candidate) -> float:
        """What a link's evidence is worth, given how its host and folder have yielded since."""
        return self._scores([candidate], _unpack([candidate]))[0] if candidate.evidence else candidate.score

    def _open(self, candidates: list[Candidate]) -> list[Candidate]:
        return list(filter(self._intake.is_open, self._ledger.current(candidates)))

    def _names(self, candidates: Sequence[Candidate]) -> Floats:
        return self.profile.names(
            [model.name_of(candidate.url, candidate.anchor) for candidate in candidates]
        )

    def _scores(self, candidates: Sequence[Candidate], evidence: Floats) -> list[float]:
        urls = [candidate.url for candidate in candidates]
        scores: list[float] = self._model.scores(evidence, self.yields.leads(urls), urls).tolist()
        return scores

    def _rate(self, candidates: Sequence[Candidate], evidence: Floats) -> None:
        for candidate, packed in zip(
            candidates, evidence.view(f"V{4 * WIDTH}").ravel().tolist(), strict=True
        ):
            candidate.evidence = packed
        self._intake.rate(candidates, self._scores(candidates, evidence))


def _is_better(known: Floats, new: Floats) -> NDArray[np.bool_]:
    """Where the new link is the first, or from a clearly better page; it then gives the URL its name."""
    is_better: NDArray[np.bool_] = (new[:, BEST] > known[:, BEST] + 0.1) | ~known.any(axis=1)
    return is_better


def _unpack(candidates: Sequence[Candidate]) -> Floats:
    return _rows([candidate.evidence or _NO_EVIDENCE for candidate in candidates])


def _rows(packed: list[bytes]) -> Floats:
    return np.frombuffer(bytearray().join(packed), np.float32).reshape(-1, WIDTH)
