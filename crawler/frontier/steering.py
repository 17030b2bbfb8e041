"""What each fetched page is worth as a source of links, kept up to date as pages arrive and models move."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from cachetools import FIFOCache

from classifier.page import Link, Page
from classifier.relevance import ON_TOPIC
from classifier.relevance.focus import Focus
from classifier.relevance.links import LinkModel
from crawler.frontier.hosts import Hosts
from crawler.frontier.intake import Intake
from crawler.frontier.ledger import Ledger
from crawler.frontier.scoring import LinkScorer
from crawler.items import UNJUDGED, Candidate, Visit
from crawler.store.entries import entry_counts
from crawler.store.visits import standing

CHANGE = 0.3  # in the opinion of a page, that is worth passing on to its links
REVISIONS = 20  # pages whose links one new focus revises at most
REMEMBERED = 20_000  # pages whose links' fortunes are followed
HELD = 2_000  # pages whose links wait in memory for the first model
MIN_BALANCE = 0.4  # of the score of a link from the most crowded category: less evens out more, finds less


@dataclass(slots=True)
class _Source:
    credit: float  # what its links were told: its relevance, or more if it has proved to be a hub
    tried: int = 0
    hits: int = 0

    @property
    def hit_rate(self) -> float:
        return self.hits / (self.tried + 1)


class _Held(NamedTuple):
    source: Candidate
    page: Page
    links: dict[int, Link]  # by key


class Steering:
    def __init__(self, ledger: Ledger, intake: Intake, hosts: Hosts, link_model: LinkModel) -> None:
        self.focus: Focus | None = None
        self.scorer = LinkScorer(ledger, intake, hosts, link_model)
        self._ledger, self._intake, self._hosts = ledger, intake, hosts
        self._sources: FIFOCache[int, _Source] = FIFOCache(REMEMBERED)
        self._held: list[_Held] = []
        self._sizes = Counter(entry_counts(ledger.db))

    def follow(self, visit: Visit, relevance: float) -> list[Candidate]:
        assert visit.page
        candidates, links = self._intake.add_links(visit.candidate, visit.page.links)
        if self.focus:
            self._score(visit.candidate, visit.page, candidates, links, relevance)
            self._learn_from(visit, 0 if visit.excluded else relevance)
        else:
            self._intake.rate(candidates, [max(it.score, UNJUDGED) for it in candidates], prune=False)
            if len(self._held) < HELD:
                by_key = {candidate.key: link for candidate, link in zip(candidates, links, strict=True)}
                self._held.append(_Held(visit.candidate, visit.page, by_key))
        return candidates

    def note_outcome(self, visit: Visit) -> None:
        if visit.filing.category and not visit.excluded:
            self._sizes[visit.filing.category] += 1
        elif not visit.page and not visit.redirect and not visit.listing:
            self._learn_from(visit, 0)

    def refocus(self, focus: Focus) -> None:
        self.focus, self.scorer.profile = focus, focus.profile
        self._release_held(focus)
        sources = self._sources
        credits = {id: max(it, sources[id].hit_rate) for id, it in focus.sampled.items() if id in sources}
        for id in sorted(credits, key=lambda id: -abs(credits[id] - sources[id].credit))[:REVISIONS]:
            self._credit(id, credits[id])
        self.scorer.rescore()

    def appraise(self, candidate: Candidate) -> float:
        """A link's score at the moment of its release, lowered if it comes from a crowded category."""
        if not self.focus or not candidate.evidence:
            return candidate.score
        score, parent = self.scorer.present_score(candidate), candidate.parent_id
        found = (
            parent and len(self._sizes) > 1 and not self.focus.within and standing(self._ledger.db, parent)
        )
        if not found or not found[0]:
            return score
        fair = self._sizes.total() / len(self._sizes)
        balance = min(max(((fair + 10) / (self._sizes[found[0]] + 10)) ** 0.5, MIN_BALANCE), 1)
        return max(score * balance, min(score, self._intake.min_score))  # balance never prunes

    def _release_held(self, focus: Focus) -> None:
        held, self._held = self._held, []
        judged = focus.pursued(focus.topic.relevances([it.page for it in held]))
        relevances = [focus.labelled.get(it.page.url, own) for it, own in zip(held, judged, strict=True)]
        for (_, page, _), relevance in zip(held, relevances, strict=True):
            self.scorer.yields.note(page.url, relevance)
        for (source, page, links), relevance in zip(held, relevances, strict=True):
            candidates = list(filter(self._intake.is_open, self._ledger.find(links).values()))
            # The user chose to start here, so even an off-topic start page deserves some trust.
            trust = relevance if focus.within or page.url in focus.labelled else max(relevance, ON_TOPIC)
            self._score(source, page, candidates, [links[it.key] for it in candidates], trust)

    def _score(
        self, source: Candidate, page: Page, candidates: list[Candidate], links: list[Link], relevance: float
    ) -> None:
        self.scorer.add(source, candidates, links, relevance, self.scorer.profile.page(page, relevance))
        self._sources[source.id] = _Source(relevance)

    def _learn_from(self, visit: Visit, relevance: float) -> None:
        """An off-topic page whose links keep hitting is a hub, and its other links rise."""
        self.scorer.yields.note(visit.url, relevance)
        self._hosts[visit.candidate.host].is_paying = relevance >= ON_TOPIC
        if (id := visit.candidate.parent_id) and (parent := self._sources.get(id)):
            parent.tried += 1
            parent.hits += relevance >= ON_TOPIC
            self._credit(id, max(parent.hit_rate, parent.credit))

    def _credit(self, id: int, credit: float) -> None:
        source = self._sources[id]
        if abs(credit - source.credit) >= CHANGE:
            self.scorer.revise(id, source.credit, credit)
            source.credit = credit
