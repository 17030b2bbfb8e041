"""Learns the topic as the crawl goes, and steers the frontier by it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from classifier.page import Example, Link, Page
from classifier.relevance.compass import Compass
from classifier.relevance.links import LinkModel
from classifier.relevance.topic import ON_TOPIC
from crawler.focus.scorer import Scorer
from crawler.frontier.queue import Frontier
from crawler.judge import Judge
from crawler.store.categories import page_counts
from crawler.store.frontier import UNJUDGED, Entry
from crawler.store.visits import standing
from crawler.visit import Visit

SAMPLE = 300  # crawled pages that the topic is fitted on while the crawl runs
CHANGE = 0.3  # in the opinion of a page, that is worth passing on to its links
REVISIONS = 20  # pages whose links one review revises at most
REMEMBERED = 20_000  # pages whose links' fortunes are followed
HELD = 2_000  # pages whose links wait in memory for the first model
MIN_BALANCE = (
    0.4  # of the score of a link from the most crowded category: less evens out more, and finds less
)


@dataclass(slots=True)
class Source:
    """A page as a source of links."""

    credit: float  # what its links were told: its relevance, or more if it has proved to be a hub
    tried: int = 0
    hits: int = 0

    @property
    def record(self) -> float:
        return self.hits / (self.tried + 1)


class Guide:
    def __init__(
        self, frontier: Frontier, judge: Judge, link_model: LinkModel, focus: Collection[int]
    ) -> None:
        self.is_ready = False
        self.focus = focus  # the categories to pursue, if not all
        self.scorer = Scorer(frontier, link_model)
        self._frontier, self._judge, self._db = frontier, judge, frontier.ledger.db
        self._within: set[int] = set()  # and all below them
        self._sources: dict[int, Source] = {}
        self._held: list[tuple[Entry, Page, list[Entry], list[Link]]] = []
        self._sizes: Counter[int] = Counter(page_counts(self._db))
        frontier.appraise = self._appraise

    def assess(self, visit: Visit) -> None:
        """Score a page's links by what the page itself is worth."""
        page, source = visit.page, visit.entry
        assert page
        entries, links = self._frontier.intake.add_links(source, page.links)
        if not self.is_ready:
            self._frontier.intake.rate(
                entries, [max(entry.score, UNJUDGED) for entry in entries], prune=False
            )
            if len(self._held) < HELD:
                self._held.append((source, page, entries, links))
            return
        (pursued,) = self._pursued([page])
        self._follow(source, page, entries, links, pursued)
        self._learn_from(visit, 0 if visit.excluded else pursued)

    def note_stored(self, visit: Visit) -> None:
        if visit.filing.category and not visit.excluded:
            self._sizes[visit.filing.category] += 1
        elif not visit.page and not visit.redirect and not visit.listing:
            self._learn_from(visit, 0)

    def review(self) -> None:
        """Fit the topic again, and bring the frontier into line with it."""
        crawled = self._judge.refit_topic(self._db, SAMPLE)
        tree = self._judge.tree
        self._within = {id for top in self.focus if top in tree for id in tree.subtree(top)}
        pages = list(crawled.values())
        relevances = self._pursued(pages)
        self.scorer.compass = self._compass(pages, relevances)
        self.is_ready = True
        if self._held:
            self._release_held()
        opinions = {id: it for id, it in zip(crawled, relevances, strict=True) if id in self._sources}
        changes = {
            id: abs(max(it, self._sources[id].record) - self._sources[id].credit)
            for id, it in opinions.items()
        }
        for id, _ in Counter(changes).most_common(REVISIONS):
            self._credit(id, max(opinions[id], self._sources[id].record))
        self.scorer.rescore()

    def _compass(self, crawled: list[Page], relevances: list[float]) -> Compass:
        topic, labels = self._judge.topic, self._judge.labels
        said = [*labels.typical(), *labels.latest_answers()]
        examples = [it.page for it in said if self._is_pursued(it)]
        against = [it.page for it in said if not self._is_pursued(it)]
        names = list(map(labels.name, dict.fromkeys(topic.categories[topic.columns(self._within)].tolist())))
        return Compass.of(topic.space, examples, names, crawled + against, relevances + [0] * len(against))

    def _is_pursued(self, example: Example) -> bool:
        return bool(self._within.intersection(example.categories) if self._within else example.categories)

    def _pursued(self, pages: Sequence[Page]) -> list[float]:
        """Each page's relevance to the categories that the crawl is after."""
        topic = self._judge.topic
        relevances: list[float] = topic.relevances(pages)[:, topic.columns(self._within)].max(axis=1).tolist()
        return relevances

    def _release_held(self) -> None:
        intake, ledger, labels = self._frontier.intake, self._frontier.ledger, self._judge.labels
        said = {it.page.url: float(self._is_pursued(it)) for it in [*labels.examples, *labels.answers]}
        pages = [page for _, page, _, _ in self._held]
        relevances = [said.get(page.url, it) for page, it in zip(pages, self._pursued(pages), strict=True)]
        for page, relevance in zip(pages, relevances, strict=True):
            self.scorer.yields.note(page.url, relevance)
        for (source, page, entries, links), relevance in zip(self._held, relevances, strict=True):
            current = ledger.find([entry.key for entry in entries])
            pairs = [(current[entry.key], link) for entry, link in zip(entries, links, strict=True)]
            still_open = [pair for pair in pairs if intake.is_open(pair[0])]
            # The user chose to start here, so even an off-topic start page deserves some trust.
            trust = relevance if self.focus or page.url in said else max(relevance, ON_TOPIC)
            self._follow(source, page, [it for it, _ in still_open], [it for _, it in still_open], trust)
        self._held.clear()

    def _follow(
        self, source: Entry, page: Page, entries: list[Entry], links: list[Link], relevance: float
    ) -> None:
        self.scorer.add(source, entries, links, relevance, self.scorer.compass.page(page, relevance))
        self._sources[source.id] = Source(relevance)
        if len(self._sources) > REMEMBERED:
            del self._sources[next(iter(self._sources))]

    def _learn_from(self, visit: Visit, relevance: float) -> None:
        """An off-topic page whose links keep hitting is a hub, and its other links rise."""
        self.scorer.yields.note(visit.url, relevance)
        self._frontier.hosts[visit.entry.host].is_paying = relevance >= ON_TOPIC
        if (id := visit.entry.parent_id) and (parent := self._sources.get(id)):
            parent.tried += 1
            parent.hits += relevance >= ON_TOPIC
            self._credit(id, max(parent.record, parent.credit))

    def _credit(self, id: int, credit: float) -> None:
        source = self._sources[id]
        if abs(credit - source.credit) >= CHANGE:
            self.scorer.revise(id, source.credit, credit)
            source.credit = credit

    def _appraise(self, entry: Entry) -> float:
        """A link's score at the moment of its release, lowered if it comes from a crowded category."""
        score = self.scorer.present_score(entry)
        found = standing(self._db, entry.parent_id) if entry.parent_id and len(self._sizes) > 1 else None
        if not found or not found[0] or self.focus or not entry.evidence:
            return score
        fair = self._sizes.total() / len(self._sizes)
        balance = min(max(((fair + 10) / (self._sizes[found[0]] + 10)) ** 0.5, MIN_BALANCE), 1)
        return max(score * balance, min(score, self._frontier.intake.min_score))  # balance never prunes
