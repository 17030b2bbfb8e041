"""The ordinary crawl, with its budget, its seeds and its links shared through Redis."""

import json
import logging
import time
import uuid
from collections.abc import Sequence
from hashlib import sha256

from classifier.errors import InputError
from crawler.crawl import Crawl
from crawler.options import Options
from crawler.seeds import Seed
from crawler.store import outbox
from crawler.store.database import Database, transaction
from crawler.store.frontier import DONE, FAILED
from crawler.store.settings import get_setting, set_setting
from crawler.team import messages
from crawler.team.exchange import Exchange, Stage, Standing, UnreachableError
from crawler.team.place import Place
from crawler.visit import Visit

logger = logging.getLogger(__name__)

TALK_EVERY = 0.05  # seconds: oftener brings news sooner, and costs more round trips
CLAIM = 32  # requests of the shared budget that a worker holds; it loses them if it is killed
OUTAGE = 120  # seconds without Redis, after which the worker stops
GRACE, REMIND_EVERY = 3, 30  # seconds before the user first hears of a wait, and hears again


class Worker(Crawl):
    def __init__(self, db: Database, options: Options, seeds: Sequence[Seed]) -> None:
        place = Place.typed(options.redis, options.worker)
        assert place and options.redis
        self.place = place
        self._team = _membership(db, place, seeds)
        self._exchange = Exchange(options.redis, self._team["crawl"], place)
        self._run = self._exchange.join(self._team["file"], self._team["finished"])
        super().__init__(db, options, seeds, owns=place.owns)
        self.learning.eagerness = 0  # `merge` grows the tree, once, over everybody's pages
        self.frontier.budget = 0
        self.frontier.before_flush = self._post_links
        self._standing = Standing(0, False, False, [])
        self._talked = self._heard = self._reminded = time.monotonic()

    @classmethod
    def check(cls, options: Options) -> None:
        super().check(options)
        if place := Place.typed(options.redis, options.worker):
            Exchange(options.redis or "", "", place).check()

    def advance(self) -> None:
        if time.monotonic() >= self._talked + TALK_EVERY and not self._standing.is_over:
            self._talk()
        if self._standing.is_seeded:
            super().advance()

    def wait(self) -> float | None:
        if self._standing.is_over:
            return None
        seconds = super().wait()
        return TALK_EVERY if seconds is None else min(seconds, TALK_EVERY)

    def finish(self) -> None:
        super().finish()
        if self._standing.is_over:
            set_setting(self.db, "team", self._team | {"finished": self._run})

    @property
    def is_spent(self) -> bool:
        return self._stage() is Stage.STARVED

    def _store(self, visit: Visit) -> None:
        super()._store(visit)
        entry = visit.entry
        if entry.score > 1 and entry.state in (DONE, FAILED) and self.place.owns(entry.host):
            outbox.add(self.db, ((worker, messages.about_seed(visit)) for worker in self.place.others))

    def _post_links(self) -> None:
        """Links for others commit with the page that gave them, and stay until Redis has them."""
        outgoing = self.frontier.intake.outgoing
        outbox.add(self.db, messages.about_links(outgoing.values(), self.frontier, self.place))
        outgoing.clear()

    def _talk(self) -> None:
        try:
            kept = self._take_messages()
            self.frontier.flush()
            while sent := outbox.oldest(self.db):
                self._exchange.send(sent.values())
                outbox.remove(self.db, max(sent))
            self._report(kept)
            self._heard = time.monotonic()
            if self._standing.silent and not self.frontier.has_links():
                self._remind(f"Waiting for worker {self._standing.silent[0]}/{self.place.count}.")
        except UnreachableError as error:
            if time.monotonic() > self._heard + OUTAGE:
                raise
            self._remind(f"{error} Trying again.")
        self._talked = time.monotonic()

    def _take_messages(self) -> list[bytes]:
        received = self._exchange.receive()
        if received:
            with transaction(self.db):
                for message in map(json.loads, received.values()):
                    if "links" in message:
                        messages.take_links(message["links"], self.frontier, self._guide.scorer)
                    elif visit := messages.seed_visit(message, self.frontier):
                        self._store(visit)
                self.frontier.flush()
        return list(received)

    def _report(self, kept: list[bytes]) -> None:
        frontier = self.frontier
        held = int(frontier.budget) - frontier.requests
        want = (CLAIM if self.frontier.has_links() else 0) - held
        self._standing = self._exchange.report(self._run, self._stage(), want, self.options.max_pages, kept)
        frontier.budget += self._standing.granted

    def _stage(self) -> Stage:
        frontier = self.frontier
        is_starved = frontier.requests >= frontier.budget
        if frontier.ledger.leased or (self.frontier.has_links() and not is_starved):
            return Stage.SEEDING if frontier.only_seeds and frontier.seeds_pending() else Stage.CRAWLING
        if self.frontier.has_links():
            return Stage.STARVED
        # Until the first model is fitted, or proves impossible, there may be links behind the seeds.
        return Stage.EMPTY if self._standing.is_seeded and self.has_tried_learning else Stage.CRAWLING

    def _remind(self, message: str) -> None:
        if time.monotonic() > self._reminded + GRACE:
            logger.warning(message)
            self._reminded = time.monotonic() + REMIND_EVERY


def _membership(db: Database, place: Place, seeds: Sequence[Seed]) -> dict[str, str]:
    """Workers with the same seeds and count are one team. A file stays with the team that it first joined."""
    if (known := get_setting(db, "worker", str(place))) != str(place):
        raise InputError(
            f"This file is worker {known}'s. To change the number of workers, merge their files."
        )
    spelled = sorted({(seed.url or "", seed.category) for seed in seeds})
    crawl = sha256(json.dumps([place.count, spelled]).encode()).hexdigest()[:16]
    team: dict[str, str] = get_setting(db, "team", {"crawl": crawl, "file": uuid.uuid4().hex, "finished": ""})
    with transaction(db):
        set_setting(db, "worker", str(place))
        set_setting(db, "team", team)
    return team
