"""Keeps the evidence for each waiting link, and turns it into the link's score."""

import heapq
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from classifier.codes import Floats
from classifier.page import Link
from classifier.relevance import links as model
from classifier.relevance.compass import Compass
from classifier.relevance.links import BEST, NAME, TRAIL, WIDTH, LinkModel
from crawler.focus.yields import Yields
from crawler.frontier.queue import Frontier
from crawler.store import frontier as rows
from crawler.store.frontier import Entry
from crawler.store.visits import recent_outcomes

TOP = 600  # the best waiting links, rescored whenever the models move
ROTATION = 200  # others rescored each time, so that pruned links get their turn too
OUTCOMES = 50_000  # earlier pages whose yield a continued crawl starts from

_NO_EVIDENCE = bytes(4 * WIDTH)


class Scorer:
    compass: Compass  # set by each review, the first of which comes before any link is scored

    def __init__(self, frontier: Frontier, link_model: LinkModel) -> None:
        self._frontier, self._model = frontier, link_model
        self.yields = Yields(recent_outcomes(frontier.ledger.db, OUTCOMES))
        self._cursor = 0

    def add(
        self, source: Entry, entries: list[Entry], links: list[Link], relevance: float, nearness: float
    ) -> None:
        """Take in what one page says about the URLs that it links to."""
        if not entries:
            return
        trail = float(_unpack([source])[0, TRAIL])
        new = model.gather(
            links, self.compass, relevance=relevance, nearness=nearness, trail=trail, out_of=len(links)
        )
        known = _unpack(entries)
        evidence = model.combined(known, new)
        better = np.flatnonzero(_is_better(known, new)).tolist()
        for row in better:
            entry = entries[row]
            entry.parent_id, entry.depth = source.id, source.depth + 1
            entry.anchor = links[row].anchor or entry.anchor
        evidence[better, NAME] = self._names([entries[row] for row in better])
        self._rate(entries, evidence)

    def merge(self, entries: list[Entry], packed: list[bytes]) -> None:
        """Take in evidence that was gathered elsewhere."""
        if entries:
            known, new = _unpack(entries), _rows(packed)
            evidence = model.combined(known, new)
            evidence[:, NAME] = np.where(_is_better(known, new), new[:, NAME], known[:, NAME])
            self._rate(entries, evidence)

    def revise(self, source_id: int, before: float, after: float) -> None:
        """Pass a new opinion of a page on to its links."""
        linked = rows.linked_from(self._frontier.ledger.db, source_id)
        if entries := self._open(linked):
            evidence = _unpack(entries)
            model.revise(evidence, before, after, len(linked))
            self._rate(entries, evidence)

    def rescore(self) -> None:
        """Bring a bounded number of links up to date with the compass."""
        db = self._frontier.ledger.db
        hosts = heapq.nlargest(TOP // 5, self._frontier.hosts.with_links(), key=lambda host: host.priority)
        best = [entry for host in hosts for entry in rows.best_waiting(db, host.name, TOP // len(hosts))]
        others = rows.id_range(db, self._cursor, ROTATION)
        self._cursor = others[-1].id if len(others) == ROTATION else 0
        if entries := [
            it for it in self._open(list({it.id: it for it in best + others}.values())) if it.evidence
        ]:
            evidence = _unpack(entries)
            evidence[:, NAME] = self._names(entries)
            self._rate(entries, evidence)

    def present_score(self, entry: Entry) -> float:
        """What a link's evidence is worth, given how its host and folder have yielded since."""
        return self._scores([entry], _unpack([entry]))[0] if entry.evidence else entry.score

    def _open(self, entries: list[Entry]) -> list[Entry]:
        return list(filter(self._frontier.intake.is_open, self._frontier.ledger.current(entries)))

    def _names(self, entries: Sequence[Entry]) -> Floats:
        return self.compass.names([model.name_of(entry.url, entry.anchor) for entry in entries])

    def _scores(self, entries: Sequence[Entry], evidence: Floats) -> list[float]:
        urls = [entry.url for entry in entries]
        scores: list[float] = self._model.scores(evidence, self.yields.leads(urls), urls).tolist()
        return scores

    def _rate(self, entries: Sequence[Entry], evidence: Floats) -> None:
        for entry, packed in zip(entries, evidence.view(f"V{4 * WIDTH}").ravel().tolist(), strict=True):
            entry.evidence = packed
        self._frontier.intake.rate(entries, self._scores(entries, evidence))


def _is_better(known: Floats, new: Floats) -> NDArray[np.bool_]:
    """Where the new link is the first, or from a clearly better page; it then gives the URL its name."""
    is_better: NDArray[np.bool_] = (new[:, BEST] > known[:, BEST] + 0.1) | ~known.any(axis=1)
    return is_better


def _unpack(entries: Sequence[Entry]) -> Floats:
    return _rows([entry.evidence or _NO_EVIDENCE for entry in entries])


def _rows(packed: list[bytes]) -> Floats:
    return np.frombuffer(bytearray().join(packed), np.float32).reshape(-1, WIDTH)
