"""The start of a run: its options are checked, and then applied to the database."""

import logging
import os
import time

from classifier.errors import InputError
from classifier.relevance.languages import typed_languages
from crawler.engine.browser import GET_A_BROWSER, find_chromium
from crawler.engine.options import Options
from crawler.frontier.scope import Scope, is_private, typed_hosts
from crawler.inputs.seeds.seed import Seed
from crawler.items import DISALLOWED, FENCED, FOREIGN, OUTSIDE, PRIVATE, TRAP
from crawler.models.choices import checked_choices, save_choices
from crawler.store import state
from crawler.store.database import Database
from crawler.store.frontier import count_pages, count_waiting, reopen, retry_seeds
from crawler.store.pages import readmit
from crawler.store.rendering import reopen_shells
from crawler.store.seeds import named_hosts, seeds_fetched
from crawler.urls import typed_patterns

logger = logging.getLogger(__name__)

DEAD_SEEDS_EVERY = 24 * 3600  # seconds
RETRIED_SHARE = 0.1  # of the budget, that failed seeds may take from URLs that have not been tried


class Start:
    def __init__(self, options: Options) -> None:
        """Raises InputError for any option that is wrong."""
        self._options, it = options, options
        self._choices = checked_choices(
            method=it.method, table=it.table, weights=it.weights, min_relevance=it.min_relevance
        )
        fence = (
            (state.HOSTS, it.hosts, typed_hosts),
            (state.INCLUDE, it.include, typed_patterns),
            (state.EXCLUDE, it.exclude, typed_patterns),
        )
        self._fence = [(stored, sorted(read(text))) for stored, text, read in fence if text is not None]
        self._languages = None if it.language is None else typed_languages(it.language)
        self._contact = checked_contact(it.contact)
        Scope(proxy=it.proxy)
        if it.render == "always" and not find_chromium(it.chromium):
            raise InputError(f"render is always, but there is no browser. {GET_A_BROWSER}")
        if it.entries == "sites" and (it.redis or it.worker):
            raise InputError(
                "Workers cannot make a directory of sites. Leave out entries, or redis and worker."
            )
        if it.topic is not None:
            Seed.of_topic(it.topic)

    def apply(self, db: Database, seed_hosts: set[str]) -> Scope:
        """Remember what is to be remembered, and let wait again what this run may fetch."""
        save_choices(db, self._choices)
        if self._languages is not None and state.LANGUAGES.set(db, self._languages):
            readmit(db, FOREIGN)
            state.outdate_models(db)
        self._choose_entries(db)
        state.RENDER.set(db, self._options.render or state.RENDER.get(db))
        if state.RENDER.get(db) != "never" and find_chromium(self._options.chromium) and reopen_shells(db):
            state.outdate_models(db)  # some may be examples
        state.HOSTS.set(db, state.HOSTS.get(db) or [])
        moved = [stored.set(db, value) for stored, value in self._fence]
        reopen(
            db,
            [TRAP, DISALLOWED, *([OUTSIDE, PRIVATE, FENCED] if any(moved) else [])],
            self._options.min_score,
        )
        self._retry_seeds(db)
        if self._contact:
            state.CONTACT.set(db, self._contact)
        elif state.CONTACT.get(db) is None and not all(map(is_private, seed_hosts)):
            logger.warning(
                "No contact is set. Wikimedia and others may block a crawler that names none: "
                "add --contact mailto:you@example.org, which is remembered."
            )
            state.CONTACT.set(db, "")
        return saved_scope(db, proxy=self._options.proxy)

    def _choose_entries(self, db: Database) -> None:
        if (entries := self._options.entries) and entries != state.ENTRIES.get(db) and count_pages(db):
            raise InputError(
                f"This directory lists {state.ENTRIES.get(db)}. For one of {entries}, name a new db."
            )
        state.ENTRIES.set(db, entries or state.ENTRIES.get(db))

    def _retry_seeds(self, db: Database) -> None:
        budget, is_idle = self._options.max_pages, not count_waiting(db)
        is_due = time.time() > state.SEEDS_RETRIED.get(db) + DEAD_SEEDS_EVERY
        if is_due:
            state.SEEDS_RETRIED.set(db, time.time())
        limit = budget if is_idle else max(int(RETRIED_SHARE * budget), 1)
        retry_seeds(db, limit, dead_too=is_due or (is_idle and not seeds_fetched(db)[0]))


def saved_scope(db: Database, hosts: str | None = None, proxy: str | None = None) -> Scope:
    allowed = state.HOSTS.get(db) or () if hosts is None else typed_hosts(hosts)
    return Scope(
        allowed, named_hosts(db), include=state.INCLUDE.get(db), exclude=state.EXCLUDE.get(db), proxy=proxy
    )


def checked_contact(given: str | None) -> str:
    contact = (given or os.environ.get("WEBGROVE_CONTACT", "")).strip()
    if not (contact.isascii() and contact.isprintable()):
        raise InputError(
            "contact goes into a header, so it must be one line of ASCII: a URL or mail address."
        )
    return contact
