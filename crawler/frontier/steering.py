"""What each fetched page is worth as a source of links, kept up to date as pages arrive and models move."""

from collections import Counter
from typing import NamedTuple

from cachetools import FIFOCache

from classifier.extract.hubs import hub_links
from classifier.extract.listings import LISTING
from classifier.page import Link
from classifier.relevance import ON_TOPIC
from classifier.relevance.evidence import TRAIL, Source, gather, revise
from classifier.relevance.focus import Focus
from classifier.relevance.links import LinkModel
from crawler.frontier.hosts import Hosts
from crawler.frontier.intake import Intake, by_key
from crawler.frontier.ledger import Ledger
from crawler.frontier.lists import Lists
from crawler.frontier.robots import Robots
from crawler.frontier.scoring import LinkScorer, unpack
from crawler.frontier.siblings import Siblings
from crawler.frontier.sitemaps import Sitemaps
from crawler.frontier.yields import Yields
from crawler.items import UNJUDGED, Candidate, Visit
from crawler.store.entries import entry_counts
from crawler.store.frontier import linked_from
from crawler.store.visits import recent_outcomes, standing

CHANGE = 0.3  # in the opinion of a page, that is worth passing on to its links
REVISIONS = 20  # pages whose links one new focus revises at most
REMEMBERED = 20_000  # pages whose opinion may yet be revised
OUTCOMES = 50_000  # earlier pages whose yield a continued crawl starts from
HELD = 2_000  # pages whose links wait in memory for the first model
MIN_BALANCE = 0.4  # of the score of a link from the most crowded category: less evens out more, finds less
SWEEP_GAP, SWEEP_SHARE = 8, 0.1  # the best links are rescored after so many pages, or this share of all


class _Held(NamedTuple):
    visit: Visit
    links: dict[int, Link]  # by key


class Steering:
    def __init__(
        self, ledger: Ledger, intake: Intake, hosts: Hosts, robots: Robots, link_model: LinkModel
    ) -> None:
        self.focus: Focus | None = None
        self._ledger, self._intake, self._hosts = ledger, intake, hosts
        outcomes = recent_outcomes(ledger.db, OUTCOMES)
        self._yields = Yields((url, relevance, why == LISTING) for _, url, relevance, why in outcomes)
        self.scorer = LinkScorer(ledger, intake, hosts, self._yields, link_model)
        lists = Lists((key, relevance) for key, _, relevance, why in outcomes if why != LISTING)
        self._siblings = Siblings(ledger, self.scorer, lists)
        self.sitemaps = Sitemaps(intake, robots, self._yields, self.scorer)
        self._opinions: FIFOCache[int, float] = FIFOCache(REMEMBERED)  # of articles, as their links were told
        self._held: list[_Held] = []
        self._sizes = Counter(entry_counts(ledger.db))
        self._pages, self._sweep_at = len(outcomes), 0.0

    def follow(self, visit: Visit, relevance: float) -> list[Candidate]:
        assert visit.page
        links = by_key(hub_links(visit.page) if visit.is_hub else visit.page.links)
        candidates = self._intake.add_links(visit.candidate, links)
        if self.focus:
            self._score(visit, links, candidates, relevance)
        else:
            self._intake.rate(candidates, [max(it.score, UNJUDGED) for it in candidates], prune=False)
            if len(self._held) < HELD:
                self._held.append(_Held(visit, links))
        return candidates

    def note_outcome(self, visit: Visit) -> None:
        """Only now is it known whether a page is a duplicate."""
        if visit.filing.category and not visit.excluded:
            self._sizes[visit.filing.category] += 1
        if visit.redirect or (visit.listing and not visit.page):
            return
        if not visit.page and visit.candidate.is_sitemap:
            self._yields.note_hub(visit.url, True, 0)
        elif not visit.page:
            self._learn(visit, 0)
        elif visit.candidate.id in self._opinions:
            self._learn(visit, self._opinions[visit.candidate.id])
        self._pages += 1
        if self.focus and self._pages >= self._sweep_at:
            self._sweep(rename=False)

    def refocus(self, focus: Focus) -> None:
        self.focus, self.scorer.profile = focus, focus.profile
        self._release_held(focus)
        changes = {id: abs(it - self._opinions.get(id, it)) for id, it in focus.sampled.items()}
        for id, change in Counter(changes).most_common(REVISIONS):
            if change >= CHANGE:
                linked = linked_from(self._ledger.db, id)
                with self.scorer.amending(linked) as (_, evidence):
                    revise(evidence, self._opinions[id], focus.sampled[id], max(len(linked), 1))
                self._opinions[id] = focus.sampled[id]
        self._sweep(rename=True)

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

    def _sweep(self, *, rename: bool) -> None:
        self._sweep_at = self._pages + max(SWEEP_GAP, SWEEP_SHARE * self._pages)
        self.scorer.rescore(rename=rename)

    def _release_held(self, focus: Focus) -> None:
        held, self._held = self._held, []
        pages = [it.visit.page for it in held if it.visit.page]
        judged = focus.pursued(focus.topic.relevances(pages))
        relevances = [focus.labelled.get(page.url, own) for page, own in zip(pages, judged, strict=True)]
        for (visit, _), relevance in zip(held, relevances, strict=True):
            if not visit.is_hub:
                self._learn(visit, relevance)
        for (visit, links), page, relevance in zip(held, pages, relevances, strict=True):
            candidates = list(filter(self._intake.is_open, self._ledger.find(links).values()))
            # The user chose to start here, so even an off-topic start page deserves some trust.
            trust = relevance if focus.within or page.url in focus.labelled else max(relevance, ON_TOPIC)
            self._score(visit, links, candidates, trust)

    def _score(
        self, visit: Visit, links: dict[int, Link], candidates: list[Candidate], relevance: float
    ) -> None:
        assert visit.page
        scorer, source = self.scorer, visit.candidate
        own, new_items = unpack([source]), 0
        if candidates:
            its_links = [links[it.key] for it in candidates]
            about = Source(relevance, scorer.profile.page(visit.page, relevance), own[0, TRAIL], visit.is_hub)
            new = gather(its_links, about, scorer.profile)
            if visit.is_hub:
                new_items = self._siblings.add_hub(source, relevance, links, candidates, new)
            else:
                self._siblings.add_article(links, candidates, new)
            scorer.add(source, candidates, its_links, new)
        if visit.is_hub:
            self._yields.note_hub(visit.url, bool(scorer.hub_hints([source], own)[0]), new_items)
        else:
            self._opinions[source.id] = relevance

    def _learn(self, visit: Visit, relevance: float) -> None:
        """From a link that led to an article, or to nothing."""
        scorer, source = self.scorer, visit.candidate
        # Squared, or a run of near misses would pass for a lead.
        own, worth = unpack([source]), 0 if visit.excluded else relevance**2
        is_site_wide = scorer.are_site_wide([source], own)[0]
        scorer.learn(source, worth)
        self._yields.note_article(visit.url, bool(scorer.hub_hints([source], own)[0]), worth)
        is_hit = self._hosts[source.host].is_paying = relevance >= ON_TOPIC and not visit.excluded
        if self.focus and not is_site_wide:
            self._siblings.note(source.key, worth)
        if is_hit:
            self.sitemaps.note_hit(visit)
