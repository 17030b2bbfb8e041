"""One run of a crawl, without the network: what happens to each visit, and when the models are refitted."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from classifier.errors import InputError
from classifier.features import vectors
from classifier.listings import LISTING, is_listing
from classifier.methods import method_class
from classifier.relevance.links import LinkModel
from classifier.relevance.space import profile
from classifier.tables import open_table
from classifier.weights import parse_weights
from crawler.focus.guide import Guide
from crawler.frontier.intake import TRAP, WEAK
from crawler.frontier.queue import DISALLOWED, Frontier
from crawler.judge import Judge
from crawler.learning import Learning
from crawler.options import Options
from crawler.planting import pages_behind, plant, unfold
from crawler.scope import OUTSIDE, PRIVATE, Scope, typed_hosts
from crawler.seeds import Seed, read_seeds
from crawler.sieve import Sieve
from crawler.store import frontier as rows
from crawler.store.categories import load_tree
from crawler.store.database import Database, open_database, transaction
from crawler.store.seeds import named_hosts
from crawler.store.settings import count_edit, get_setting, set_setting
from crawler.store.visits import DUPLICATE, add_page
from crawler.visit import Visit


class Crawl:
    def __init__(
        self,
        db: Database,
        options: Options,
        seeds: Sequence[Seed],
        *,
        owns: Callable[[str], bool] | None = None,
        clock: Callable[[], float] = time.monotonic,
        link_model: LinkModel | None = None,
    ) -> None:
        self.db, self.options = db, options
        self.pages_before = rows.count_pages(db)
        self.pages = self.listed = self.unjudged = 0  # in this run
        hosts = get_setting(db, "hosts", ()) if options.hosts is None else typed_hosts(options.hosts)
        scope = Scope(hosts, named_hosts(db))
        with transaction(db):
            _apply_options(db, options, scope)
            self.frontier = Frontier(
                db,
                scope,
                delay=options.delay,
                budget=options.max_pages,
                min_score=options.min_score,
                owns=owns,
                clock=clock,
            )
            plant(db, self.frontier, seeds, options.topic)
            focus = _focus(db, options.focus)
        self.frontier.only_seeds = True
        self.has_tried_learning = False
        for host, until in get_setting(db, "resting", {}).items():
            self.frontier.hosts.rest(self.frontier.hosts[host], clock(), max(until - time.time(), 0))
        self.judge = Judge.untrained(db)
        self._sieve = Sieve(db)
        self._guide = Guide(self.frontier, self.judge, link_model or LinkModel(), focus)
        self.learning = Learning(db, self.judge, self._guide, options.growth)

    @classmethod
    @contextmanager
    def open(cls, options: Options) -> Iterator["Crawl"]:
        """Check all input, and only then touch the database."""
        seeds = [seed for text in options.seeds for seed in read_seeds(text)]
        if not seeds and not options.db.exists():
            wanted = "pages to start from" if options.topic else "example URLs"
            raise InputError(f"Give some seeds: {wanted}, or a file of them.")
        cls.check(options)
        with open_database(options.db, create=True, exclusive=True) as db:
            yield cls(db, options, seeds)

    @classmethod
    def check(cls, options: Options) -> None:
        _model_settings(options)
        if options.topic is not None:
            Seed.of_topic(options.topic)
        if options.hosts is not None:
            typed_hosts(options.hosts)

    @property
    def is_spent(self) -> bool:
        """Whether it was the budget that ended the run."""
        return self.frontier.requests >= self.frontier.budget

    def advance(self) -> None:
        """Once the seeds are in, fit the first model and let the other links go."""
        frontier = self.frontier
        if frontier.only_seeds and not frontier.seeds_pending():
            frontier.only_seeds, self.has_tried_learning = not self.learning.begin(), True
            frontier.flush()

    def wait(self) -> float | None:
        """Without a model no link can be chosen, so only seeds are then worth waiting for."""
        frontier = self.frontier
        is_stuck = frontier.only_seeds and self.has_tried_learning and not frontier.has_links()
        return None if is_stuck else frontier.wait()

    def assess(self, visit: Visit) -> None:
        """Judge a page by its own text, and score its links."""
        self._sieve.strip(visit)
        if visit.page and not visit.excluded and is_listing(visit.page):
            visit.excluded = LISTING
        if visit.page and visit.entry.score > 1:
            visit.listing = pages_behind(visit.page, visit.excluded)
        self._guide.assess(visit)

    def extract(self, visit: Visit) -> None:
        if visit.page and not visit.excluded:
            profile(visit.page, self.judge.weights)
            if self.judge.table:
                vectors(visit.page, self.judge.table)

    def classify(self, visits: Sequence[Visit]) -> None:
        if self._guide.is_ready:
            read = [(visit, visit.page) for visit in visits if visit.page and not visit.excluded]
            filings = self.judge.decide([page for _, page in read])
            for (visit, _), filing in zip(read, filings, strict=True):
                visit.filing = filing

    def store(self, visits: Sequence[Visit]) -> None:
        """Commit pages, their links and their "done" marks together."""
        with transaction(self.db):
            if self.learning.take_edits():
                self.classify(visits)
            for visit in visits:
                self._store(visit)
            self.frontier.flush()
        if self.learning.note_pages(self.pages_before + self.pages, self.listed):
            self.frontier.flush()

    def _store(self, visit: Visit) -> None:
        unfold(self.db, self.frontier, visit)
        if visit.page:
            if original := self._sieve.admit(visit):
                visit.excluded = DUPLICATE
                self.frontier.intake.distrust(visit.entry, visit.page.links)
            add_page(self.db, visit, original)
            if not visit.excluded:
                self.judge.remember(visit.entry.id, visit.page, visit.template_size)
            self.pages += 1
            self.unjudged += not self._guide.is_ready
            self.listed += bool(visit.filing.category and not visit.excluded)
        if visit.retry_after:
            resting = {
                host: until
                for host, until in get_setting(self.db, "resting", {}).items()
                if until > time.time()
            }
            set_setting(self.db, "resting", resting | {visit.entry.host: time.time() + visit.retry_after})
        self._guide.note_stored(visit)
        self.frontier.settle(visit)

    def finish(self) -> None:
        self.learning.finish()
        self.frontier.flush()


def _model_settings(options: Options) -> dict[str, object]:
    """Those of the options about learning that were given, checked."""
    settings: dict[str, object] = {}
    if options.method is not None:
        method_class(options.method)
        settings["method"] = options.method
    if options.weights is not None:
        settings["weights"] = parse_weights(options.weights)
    if options.min_relevance is not None:
        settings["min_relevance"] = options.min_relevance
    if options.table is not None:
        settings["table"] = table.name if (table := open_table(options.table)) else options.table
    return settings


def _apply_options(db: Database, options: Options, scope: Scope) -> None:
    for name, value in _model_settings(options).items():
        if get_setting(db, name) != value:
            set_setting(db, name, value)
            count_edit(db)
    hosts = sorted(scope.hosts)
    reasons = [TRAP, DISALLOWED, *([OUTSIDE, PRIVATE] if hosts != get_setting(db, "hosts", hosts) else [])]
    rows.reopen(db, reasons, options.min_score, WEAK)
    set_setting(db, "hosts", hosts)


def _focus(db: Database, text: str | None) -> list[int]:
    if not text:
        return []
    tree = load_tree(db)
    try:
        return [tree.find(text)]  # a name may hold a comma
    except InputError:
        return [tree.find(path) for path in text.split(",") if path.strip()]
