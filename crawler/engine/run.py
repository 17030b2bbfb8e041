"""One run of a crawl: the state that Scrapy's components share, and the models as they are replaced."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, Self

from classifier.errors import InputError
from classifier.relevance.links import LinkModel
from crawler.engine.archive import Archive, open_archive
from crawler.engine.background import Background
from crawler.engine.duplicates import Deduplicator
from crawler.engine.options import Options
from crawler.engine.sampling import Sampler
from crawler.engine.seeding import add_seeds, expand_seed
from crawler.engine.starting import Start
from crawler.frontier import Frontier
from crawler.frontier.handover import Share
from crawler.inputs.seeds import read_seeds
from crawler.inputs.seeds.seed import Seed
from crawler.items import DUPLICATE, Visit
from crawler.models.schedule import Refit, Schedule
from crawler.models.trainer import Trainer
from crawler.store import state
from crawler.store.categories import load_tree
from crawler.store.changes import Change, Draft
from crawler.store.database import Database, open_database, second_connection, transaction
from crawler.store.frontier import count_pages
from crawler.store.rendering import note_rendering
from crawler.store.seeds import named_hosts
from crawler.store.visits import add_page
from crawler.urls import host_of

POLL = 0.01  # seconds between looks at a fit that is under way


class Run:
    def __init__(
        self,
        db: Database,
        options: Options,
        seeds: Sequence[Seed],
        *,
        share: Share | None = None,
        clock: Callable[[], float] = time.monotonic,
        link_model: LinkModel | None = None,
    ) -> None:
        self.db, self.options = db, options
        self.pages = self.judged = self.listed = 0  # in this run
        self.refit: Refit | None = None  # the latest
        self.archive: Archive | None = None
        self.change: Change | None = None  # once the run is over
        self._deadline = clock() + (math.inf if options.max_time is None else options.max_time)
        self._clock, start = clock, Start(options)
        with transaction(db):
            scope = start.apply(db, {*named_hosts(db), *(host_of(seed.url) for seed in seeds if seed.url)})
            self.frontier = Frontier(
                db,
                scope,
                delay=options.delay,
                budget=options.max_pages,
                min_score=options.min_score,
                link_model=link_model or LinkModel.fitted(),
                share=share,
                clock=clock,
            )
            add_seeds(db, self.frontier, seeds, options.topic)
            pursued = _pursued(db, options.focus)
        self._sampler = Sampler(db, self.frontier) if self.frontier.quotas else None
        self.deduplicator = Deduplicator(db)
        self._trainer = Trainer(second_connection(db) or db)
        # A database in memory has no connection to give to another thread.
        self._background = Background(is_inline=self._trainer.db is db)
        eagerness = 0 if share else options.growth  # `merge` grows the tree of workers
        self._schedule = Schedule(self._trainer, pursued, eagerness)
        self._fitting: Future[Any] | None = None
        self._fitted_at: int | None = None  # this run's pages when the last fit began
        self._has_new_seeds = False  # since then

    @classmethod
    @contextmanager
    def open(cls, options: Options) -> Iterator[Self]:
        """Check all input, and only then touch the database."""
        seeds = [seed for it in options.seeds for seed in ([it] if isinstance(it, Seed) else read_seeds(it))]
        if not seeds and not options.db.exists():
            wanted = "pages to start from" if options.topic else "example URLs"
            raise InputError(f"Give some seeds: {wanted}, or a file of them.")
        cls.check(options)
        if options.warc and options.warc.resolve() == options.db.resolve():
            raise InputError("warc and db name the same file. Give each its own.")
        with (
            open_archive(options.warc) if options.warc else nullcontext() as archive,
            open_database(options.db, create=True, exclusive=True) as db,
        ):
            change = Draft.of_run(db, "Crawled")
            run = cls(db, options, seeds)
            run.archive = archive
            try:
                yield run
            finally:
                run._close()
                run.change = change.save()

    @classmethod
    def check(cls, options: Options) -> None:
        Start(options)

    @property
    def is_spent(self) -> bool:
        """Whether it was the budget that ended the run."""
        return self.frontier.requests >= self.frontier.budget

    @property
    def is_out_of_time(self) -> bool:
        return self.time_left() <= 0

    def advance(self) -> None:
        """Start a fit if one is due, and swap its models in once it is done. Requests go on meanwhile."""
        if not self._fitting and self._is_fit_due():
            self._fitted_at, self._has_new_seeds = self.pages, False
            self._fitting = self._background.submit(partial(self._schedule.refit, self.listed))
        if self._fitting and self._fitting.done():
            refit, self._fitting = self._fitting.result(), None
            if refit:
                self.refit = refit
                self.frontier.refocus(refit.focus)

    def wait(self) -> float | None:
        """Seconds until there may be something to request; None if nothing is left to wait for."""
        frontier = self.frontier
        if self._fitting:
            return POLL if (seconds := frontier.wait()) is None else min(seconds, POLL)
        # Without a model no link can be chosen, so only seeds are then worth waiting for.
        is_stuck = frontier.only_seeds and self._fitted_at == self.pages and not frontier.has_links()
        return None if is_stuck else frontier.wait()

    def time_left(self) -> float:
        return self._deadline - self._clock()

    def store(self, visit: Visit) -> None:
        """Write a page, its links and its "done" mark. The caller flushes the frontier and commits."""
        expand_seed(self.db, self.frontier, visit)
        if visit.page:
            if original := self.deduplicator.admit(visit):
                visit.excluded = DUPLICATE
            add_page(self.db, visit, original)
            if not visit.excluded:
                self._trainer.cache.add(visit.candidate.id, visit.page, visit.template_size)
            note_rendering(self.db, visit)
            self.pages += 1
            self._has_new_seeds |= visit.candidate.is_seed
            self.judged += visit.relevance is not None
            self.listed += bool(visit.filing.category and not visit.excluded)
        self.frontier.settle(visit)
        if self._sampler:
            self._sampler.note(visit)

    def finish(self) -> Future[None]:
        """Start the last pass, which follows any fit that is under way."""

        def finish(earlier: Future[Any] | None) -> None:
            if earlier:
                earlier.result()
            self._schedule.finish()

        self._fitting = self._background.submit(partial(finish, self._fitting))
        return self._fitting

    def _is_fit_due(self) -> bool:
        if self._fitted_at == self.pages:
            return False
        if (self.refit is None or self._has_new_seeds) and not self.frontier.seeds_pending():
            return True
        if self.refit is None:
            return False
        is_edited = state.REVISION.get(self.db) != self.refit.models.revision
        return not self.is_spent and (is_edited or count_pages(self.db) >= self._schedule.due_at)

    def _close(self) -> None:
        self._trainer.is_cancelled = True
        self._background.close()
        if self._fitting:
            self._fitting.add_done_callback(lambda _: self._trainer.db.close())
        else:
            self._trainer.db.close()


def _pursued(db: Database, text: str | None) -> list[int]:
    if not text:
        return []
    tree = load_tree(db)
    try:
        return [tree.find(text)]  # a name may hold a comma
    except InputError:
        return [tree.find(path) for path in text.split(",") if path.strip()]
