"""How URLs enter the frontier: as seeds, as links and as redirects."""

from collections.abc import Callable, Iterable, Sequence

from classifier.page import Link
from crawler.frontier.hosts import SEED_SCORE
from crawler.frontier.ledger import Ledger
from crawler.frontier.traps import Steps, Traps
from crawler.scope import Scope
from crawler.store.frontier import DONE, FAILED, PRUNED, SKIPPED, WAITING, Entry
from crawler.urls import MAX_URL_LENGTH, clean_url, host_of, url_key

MAX_REDIRECTS = 10
NOFOLLOW, TRAP, WEAK, LOOP = "nofollow", "trap", "below min_score", "redirect loop"
ELSEWHERE = "another worker's"

_NO_DOCUMENT = ("javascript:", "mailto:", "tel:", "sms:", "about:")


class Intake:
    def __init__(
        self, ledger: Ledger, scope: Scope, traps: Traps, min_score: float, owns: Callable[[str], bool] | None
    ) -> None:
        self._ledger, self._scope, self._traps, self.min_score = ledger, scope, traps, min_score
        self._owns = owns  # whether a host is this worker's, if there are several
        self.outgoing: dict[int, Entry] = {}  # by key: links worth fetching on the hosts of others

    def add(self, url: str) -> Entry:
        """The entry of a cleaned URL, new if need be."""
        key = url_key(url)
        return self._ledger.find([key]).get(key) or self.create(key, url)

    def add_seed(self, url: str) -> Entry:
        """Put a URL before all links. One that failed or was refused gets another chance."""
        entry = end = self.add(clean_url(url))
        while end.target_id:
            end = self._ledger.get(end.target_id)
        if end.state != DONE:
            end.score, end.attempts, end.family = SEED_SCORE, 0, None
            self.admit(end)
        return entry

    def add_links(self, source: Entry, links: Iterable[Link]) -> tuple[list[Entry], list[Link]]:
        """Record a page's links, and return those that may yet be fetched, each once, to be scored."""
        distinct = _by_key(links)
        distinct.pop(source.key, None)
        known, steps = self._ledger.find(distinct), Steps(source)
        entries, open_links, leads_on = [], [], False
        for key, link in distinct.items():
            if (entry := known.get(key)) is None:
                entry = self.create(key, link.url)
                entry.parent_id, entry.anchor, entry.depth = source.id, link.anchor, source.depth + 1
                entry.family = steps.family(link.url)
                if link.nofollow and self.is_open(entry):
                    self._ledger.mark(entry, SKIPPED, NOFOLLOW)
                leads_on |= entry.family is None and entry.state == WAITING and link.place < 2
            elif not link.nofollow:
                self.reconsider(entry)
            self._ledger.links.append((source.id, entry.id, link.anchor, link.place.value))
            if not link.nofollow and self.is_open(entry):
                entries.append(entry)
                open_links.append(link)
        if source.family and leads_on:
            self._traps.reward(source.family)
        return entries, open_links

    def is_open(self, entry: Entry) -> bool:
        """Whether new evidence may still move this entry."""
        is_live = entry.state in (WAITING, PRUNED) or entry.reason == ELSEWHERE
        return is_live and entry.score <= 1 and entry.key not in self._ledger.leased

    def reconsider(self, entry: Entry) -> None:
        """One page's nofollow does not bind another that links without it."""
        if entry.reason == NOFOLLOW:
            self.admit(entry)

    def refusal(self, entry: Entry) -> str | None:
        refusal = self._scope.refusal(entry.url, entry.host)
        return refusal or (ELSEWHERE if self._owns and not self._owns(entry.host) else None)

    def rate(self, entries: Sequence[Entry], scores: Iterable[float], prune: bool = True) -> None:
        """Give entries their scores, pruning the weak and reviving those that have grown strong."""
        for entry, score in zip(entries, scores, strict=True):
            entry.score = score
            is_weak = prune and score < self.min_score
            if entry.reason == ELSEWHERE:
                self._ledger.mark(entry, SKIPPED, ELSEWHERE)
                if not is_weak:
                    self.outgoing[entry.key] = entry
            elif is_weak:
                self._ledger.mark(entry, PRUNED, WEAK)
            else:
                self._ledger.mark(entry, WAITING)

    def distrust(self, source: Entry, links: Iterable[Link]) -> None:
        """A page only repeated another, so its like probably will too."""
        steps = Steps(source, is_repeat=True)
        for entry in self._ledger.find(_by_key(links)).values():
            if entry.parent_id == source.id and self.is_open(entry) and (family := steps.family(entry.url)):
                entry.family = family
                self._ledger.mark(entry, entry.state, entry.reason)

    def add_redirect(self, source: Entry, url: str) -> None:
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
            target.score, target.redirects = max(target.score, source.score), source.redirects + 1
            self.admit(target)

    def ask_again(self, entry: Entry) -> None:
        """Queue once more whatever this entry ended at, for a caller that keeps no pages."""
        if entry.state == DONE and entry.attempts < MAX_REDIRECTS:
            entry.target_id = None
            self.admit(entry)

    def _leads_to(self, entry: Entry, end: Entry) -> bool:
        while entry.id != end.id and entry.target_id:
            entry = self._ledger.get(entry.target_id)
        return entry.id == end.id

    def create(self, key: int, url: str) -> Entry:
        entry = self._ledger.create(key, url[: MAX_URL_LENGTH + 1], host_of(url))
        if refusal := self.refusal(entry):
            self._ledger.mark(entry, SKIPPED, refusal)
        return entry

    def admit(self, entry: Entry) -> None:
        """Let an entry wait, unless it is out of scope or another worker's."""
        refusal = self.refusal(entry)
        self._ledger.mark(entry, SKIPPED if refusal else WAITING, refusal)
        if refusal == ELSEWHERE and entry.score <= 1:  # every worker has the seeds already
            self.outgoing[entry.key] = entry


def _by_key(links: Iterable[Link]) -> dict[int, Link]:
    """One link for each address: the one that says most about it."""
    by_url: dict[str, Link] = {}
    for link in links:
        first = by_url.setdefault(link.url, link)
        if first is not link and _rank(link) < _rank(first):
            by_url[link.url] = link
    distinct: dict[int, Link] = {}
    for url, link in by_url.items():
        if not url.startswith(_NO_DOCUMENT):
            cleaned = clean_url(url)
            distinct.setdefault(url_key(cleaned), link if cleaned is url else link._replace(url=cleaned))
    return distinct


def _rank(link: Link) -> tuple[bool, int, bool]:
    return link.nofollow, link.place, not link.anchor
