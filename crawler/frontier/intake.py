"""How URLs enter the frontier: as seeds, as links and as redirects."""

from collections.abc import Callable, Iterable, Sequence

from classifier.page import Link
from crawler.frontier.ledger import Ledger
from crawler.frontier.scope import Scope
from crawler.frontier.traps import Steps, Traps
from crawler.items import (
    DONE,
    ELSEWHERE,
    FAILED,
    FENCED,
    PRUNED,
    SAMPLE_SCORE,
    SAMPLED,
    SEED_SCORE,
    SKIPPED,
    WAITING,
    WEAK,
    Candidate,
)
from crawler.urls import MAX_URL_LENGTH, clean_url, host_of, url_key

MAX_REDIRECTS = 10
NOFOLLOW, LOOP = "nofollow", "redirect loop"

_NO_DOCUMENT = ("javascript:", "mailto:", "tel:", "sms:", "about:")


class Intake:
    def __init__(
        self, ledger: Ledger, scope: Scope, traps: Traps, min_score: float, owns: Callable[[str], bool] | None
    ) -> None:
        self._ledger, self._scope, self._traps, self.min_score = ledger, scope, traps, min_score
        self._owns = owns  # whether a host is this worker's, if there are several
        self.outgoing: dict[int, Candidate] = {}  # by key: links worth fetching on the hosts of others

    def add(self, url: str) -> Candidate:
        """The candidate of a cleaned URL, new if need be."""
        key = url_key(url)
        return self._ledger.find([key]).get(key) or self.create(key, url)

    def add_seed(self, url: str) -> Candidate:
        """A seed that has failed as one is left to `store.frontier.retry_seeds`."""
        candidate = end = self.add(clean_url(url))
        while end.target_id:
            end = self._ledger.get(end.target_id)
        if end.state != DONE and not (end.is_seed and end.attempts and end.state != SKIPPED):
            end.score, end.attempts, end.family = SEED_SCORE, 0, None
            self.admit(end)
        return candidate

    def add_sample(self, url: str, source: Candidate) -> Candidate:
        """Put a URL before all links but the seeds, unless it has been fetched or may not be."""
        candidate = self.add(clean_url(url))
        if self.is_open(candidate) or candidate.reason == SAMPLED:
            candidate.score, candidate.family = SAMPLE_SCORE, None
            if candidate.parent_id is None:
                candidate.parent_id, candidate.depth = source.id, source.depth + 1
            self.admit(candidate)
        return candidate

    def add_links(self, source: Candidate, distinct: dict[int, Link]) -> list[Candidate]:
        """Record a page's links, as `by_key` gives them, and return those that may yet be fetched."""
        distinct.pop(source.key, None)
        known, steps = self._ledger.find(distinct), Steps(source)
        candidates, leads_on = [], False
        for key, link in distinct.items():
            if (candidate := known.get(key)) is None:
                candidate = self.create(key, link.url)
                candidate.parent_id, candidate.anchor, candidate.depth = (
                    source.id,
                    link.anchor,
                    source.depth + 1,
                )
                candidate.family = steps.family(link.url)
                if link.nofollow and self.is_open(candidate):
                    self._ledger.mark(candidate, SKIPPED, NOFOLLOW)
                leads_on |= candidate.family is None and candidate.state == WAITING and link.place < 2
            elif not link.nofollow:
                self.reconsider(candidate)
            self._ledger.links.append((source.id, candidate.id, link.anchor, link.place.value))
            if not link.nofollow and self.is_open(candidate):
                candidates.append(candidate)
        if source.family and leads_on:
            self._traps.reward(source.family)
        return candidates

    def is_open(self, candidate: Candidate) -> bool:
        """Whether new evidence may still move this candidate."""
        is_live = candidate.state in (WAITING, PRUNED) or candidate.reason == ELSEWHERE
        return is_live and not candidate.is_chosen and candidate.key not in self._ledger.leased

    def reconsider(self, candidate: Candidate) -> None:
        """One page's nofollow does not bind another that links without it."""
        if candidate.reason == NOFOLLOW:
            self.admit(candidate)

    def refusal(self, candidate: Candidate) -> str | None:
        refusal = self._scope.refusal(candidate.url, candidate.host)
        if not refusal and self._scope.is_fenced(candidate.url, candidate.is_seed):
            return FENCED
        return refusal or (ELSEWHERE if self._owns and not self._owns(candidate.host) else None)

    def rate(self, candidates: Sequence[Candidate], scores: Iterable[float], prune: bool = True) -> None:
        """Give candidates their scores, pruning the weak and reviving those that have grown strong."""
        for candidate, score in zip(candidates, scores, strict=True):
            candidate.score = score
            is_weak = prune and score < self.min_score
            if candidate.reason == ELSEWHERE:
                self._ledger.mark(candidate, SKIPPED, ELSEWHERE)
                if not is_weak:
                    self.outgoing[candidate.key] = candidate
            elif is_weak:
                self._ledger.mark(candidate, PRUNED, WEAK)
            else:
                self._ledger.mark(candidate, WAITING)

    def distrust(self, source: Candidate, links: Iterable[Link]) -> None:
        """A page only repeated another, so its like probably will too."""
        steps = Steps(source, is_repeat=True)
        for candidate in self._ledger.find(by_key(links)).values():
            if (
                candidate.parent_id == source.id
                and self.is_open(candidate)
                and (family := steps.family(candidate.url))
            ):
                candidate.family = family
                self._ledger.mark(candidate, candidate.state, candidate.reason)

    def add_redirect(self, source: Candidate, url: str) -> None:
        """A redirect is a link that inherits its source's standing."""
        if source.redirects >= MAX_REDIRECTS:
            self._ledger.mark(source, FAILED, f"more than {MAX_REDIRECTS} redirects")
            return
        target = self.add(clean_url(url))
        if self._leads_to(target, source):
            # Sites set a cookie and send the visitor back, so one more try is due.
            if target.attempts > 1:
                self._ledger.mark(source, FAILED, LOOP)
                return
            target.url, target.target_id = url[: MAX_URL_LENGTH + 1], None
            self._ledger.mark(target, WAITING)
        if target is not source:
            source.target_id = target.id
            self._ledger.mark(source, DONE, "redirect")
        if target.state not in (DONE, FAILED) and target.key not in self._ledger.leased:
            if target.parent_id is None and target.id > source.id:
                target.parent_id, target.anchor, target.depth = source.id, source.anchor, source.depth
                target.family, target.evidence = source.family, source.evidence
            if source.is_sitemap:
                target.anchor, target.evidence = source.anchor, source.evidence
            target.score, target.redirects = max(target.score, source.score), source.redirects + 1
            self.admit(target)

    def _leads_to(self, candidate: Candidate, end: Candidate) -> bool:
        while candidate.id != end.id and candidate.target_id:
            candidate = self._ledger.get(candidate.target_id)
        return candidate.id == end.id

    def create(self, key: int, url: str) -> Candidate:
        candidate = self._ledger.create(key, url[: MAX_URL_LENGTH + 1], host_of(url))
        if refusal := self.refusal(candidate):
            self._ledger.mark(candidate, SKIPPED, refusal)
        return candidate

    def admit(self, candidate: Candidate) -> None:
        """Let a candidate wait, unless it is out of scope or another worker's."""
        refusal = self.refusal(candidate)
        self._ledger.mark(candidate, SKIPPED if refusal else WAITING, refusal)
        if refusal == ELSEWHERE and not candidate.is_seed:  # every worker has the seeds already
            self.outgoing[candidate.key] = candidate


def by_key(links: Iterable[Link]) -> dict[int, Link]:
    """One link for each address: the one that says most about it."""
    by_url: dict[str, Link] = {}
    for link in links:
        first = by_url.setdefault(link.url, link)
        if first is not link:
            best = link if _rank(link) < _rank(first) else first
            by_url[link.url] = best._replace(is_next=True) if link.is_next or first.is_next else best
    distinct: dict[int, Link] = {}
    for url, link in by_url.items():
        if not url.startswith(_NO_DOCUMENT):
            cleaned = clean_url(url)
            distinct.setdefault(url_key(cleaned), link if cleaned is url else link._replace(url=cleaned))
    return distinct


def _rank(link: Link) -> tuple[bool, int, bool]:
    return link.nofollow, link.place, not link.anchor
