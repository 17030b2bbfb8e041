"""The ordinary crawl, with its budget, its seeds and its links shared through Redis."""

import json
import logging
import time
import uuid
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from hashlib import sha256

from classifier.errors import InputError
from crawler.engine.options import Options
from crawler.engine.run import Run
from crawler.engine.workers import messages
from crawler.engine.workers.exchange import Exchange, Stage, Standing, UnreachableError
from crawler.engine.workers.shard import Shard
from crawler.frontier.handover import ForeignLink, Share
from crawler.inputs.seeds.seed import Seed
from crawler.items import DONE, FAILED, Visit
from crawler.store import outbox
from crawler.store.database import Database, transaction
from crawler.store.seeds import seed_hops
from crawler.store.state import TEAM, WORKER, Team

logger = logging.getLogger(__name__)

TALK_EVERY = 0.05  # seconds: oftener brings news sooner, and costs more round trips
CLAIM = 32  # requests of the shared budget that a worker holds; it loses them if it is killed
OUTAGE = 120  # seconds without Redis, after which the worker stops
GRACE, REMIND_EVERY = 3, 30  # seconds before the user first hears of a wait, and hears again


class Worker(Run):
    def __init__(self, db: Database, options: Options, seeds: Sequence[Seed]) -> None:
        shard = Shard.typed(options.redis, options.worker)
        assert shard and options.redis
        self._team = _membership(db, shard, seeds)
        self.db, self.shard = db, replace(shard, by_domain=self._team.get("by_domain", False))
        self._exchange = Exchange(options.redis, self._team["crawl"], shard)
        self._round, server = self._exchange.join(self._team["file"], self._team["finished"])
        share = Share(shard.count, self.shard.owns, self._post_links, self._post_rests)
        super().__init__(db, options, seeds, share=share)
        self.frontier.budget = 0
        with transaction(db):
            if self._team.get("server", server) != server:
                self._send_again()
            self._team["server"] = server
            TEAM.set(db, self._team)
        self._standing = Standing(0, False, False, [])
        self._talked = self._heard = self._reminded = time.monotonic()

    @classmethod
    def check(cls, options: Options) -> None:
        super().check(options)
        if shard := Shard.typed(options.redis, options.worker):
            Exchange(options.redis or "", "", shard).check()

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

    def finish(self) -> Future[None]:
        if self._standing.is_over:
            self._team["finished"] = self._round
            TEAM.set(self.db, self._team)
        return super().finish()

    @property
    def is_spent(self) -> bool:
        return self._stage() is Stage.STARVED

    def store(self, visit: Visit) -> None:
        super().store(visit)
        candidate = visit.candidate
        if candidate.is_seed and candidate.state in (DONE, FAILED) and self.shard.owns(candidate.host):
            outbox.add(self.db, ((worker, messages.about_seed(visit)) for worker in self.shard.others))

    def _post_links(self, links: list[ForeignLink]) -> None:
        """Links for others commit with the page that gave them, and stay until Redis has them."""
        outbox.add(self.db, messages.about_links(links, self.shard))

    def _post_rests(self, rests: dict[str, float]) -> None:
        outbox.add(self.db, ((worker, json.dumps({"rests": rests})) for worker in self.shard.others))

    def _send_again(self) -> None:
        logger.warning("Redis has lost this crawl's messages, so this worker sends its own again.")
        self.frontier.hand_over_again()
        for id in seed_hops(self.db):
            if (candidate := self.frontier.get(id)).state == DONE and self.shard.owns(candidate.host):
                message = messages.about_seed(messages.stored_visit(self.db, self.frontier, candidate))
                outbox.add(self.db, ((worker, message) for worker in self.shard.others))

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
                self._remind(f"Waiting for worker {self._standing.silent[0]}/{self.shard.count}.")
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
                        self.frontier.receive(list(map(ForeignLink._make, message["links"])))
                    elif "rests" in message:
                        for name, until in message["rests"].items():
                            self.frontier.rest(name, until)
                    elif visit := messages.seed_visit(message, self.frontier):
                        self.store(visit)
                self.frontier.flush()
        return list(received)

    def _report(self, kept: list[bytes]) -> None:
        frontier = self.frontier
        held = int(frontier.budget) - frontier.requests
        want = (CLAIM if self.frontier.has_links() else 0) - held
        self._standing = self._exchange.report(self._round, self._stage(), want, self.options.max_pages, kept)
        frontier.budget += self._standing.granted

    def _stage(self) -> Stage:
        frontier = self.frontier
        is_starved = frontier.requests >= frontier.budget
        if frontier.in_flight or (self.frontier.has_links() and not is_starved):
            return Stage.SEEDING if frontier.only_seeds and frontier.seeds_pending() else Stage.CRAWLING
        if self.frontier.has_links():
            return Stage.STARVED
        # Until a model is fitted, or proves impossible, it may yet bring links to life.
        has_fitted = self._fitted_at is not None and not self._fitting
        return Stage.EMPTY if self._standing.is_seeded and has_fitted else Stage.CRAWLING

    def _remind(self, message: str) -> None:
        if time.monotonic() > self._reminded + GRACE:
            logger.warning(message)
            self._reminded = time.monotonic() + REMIND_EVERY


def _membership(db: Database, shard: Shard, seeds: Sequence[Seed]) -> Team:
    """Workers with the same seeds and count are one team. A file stays with the team that it first joined."""
    if (known := WORKER.get(db) or str(shard)) != str(shard):
        raise InputError(
            f"This file is worker {known}'s. To change the number of workers, merge their files."
        )
    spelled = sorted({(seed.url or "", seed.category) for seed in seeds})
    crawl = sha256(json.dumps([shard.count, spelled]).encode()).hexdigest()[:16]
    team = TEAM.get(db) or Team(crawl=crawl, file=uuid.uuid4().hex, finished="", by_domain=True)
    with transaction(db):
        WORKER.set(db, str(shard))
        TEAM.set(db, team)
    return team
