"""The settings that outlast a merge. Those about one file's models, or its place in a team, do not."""

from collections.abc import Callable
from typing import Any

from crawler.store.database import Database
from crawler.store.state import (
    CONTACT,
    EXCLUDE,
    HOSTS,
    INCLUDE,
    LANGUAGES,
    METHOD,
    MIN_RELEVANCE,
    RENDER,
    RESTING,
    TABLE,
    WEIGHTS,
    Stored,
)

CHOICES: list[Stored[Any]] = [METHOD, TABLE, WEIGHTS, MIN_RELEVANCE, INCLUDE, EXCLUDE, LANGUAGES, RENDER]


def merge_settings(db: Database, source: Database, overruled: Callable[[str], None]) -> None:
    for choice in CHOICES:
        ours, theirs = choice.get(db), choice.get(source)
        if ours == choice.default:
            choice.set(db, theirs)
        elif theirs not in (choice.default, ours):
            overruled(f"Its choice of {choice.name} ({theirs}) gives way to the earlier one ({ours}).")
    if (hosts := HOSTS.get(source)) is not None:
        allowed = hosts if (own := HOSTS.get(db)) is None else own
        HOSTS.set(db, sorted({*hosts, *allowed}) if allowed else [])
        if bool(hosts) != bool(allowed):
            kept = "stays limited to the named hosts" if allowed else "may go to any public host"
            overruled(f"Only one of the files has a limit on hosts. The merged crawl {kept}.")
    CONTACT.set(db, CONTACT.get(db) or CONTACT.get(source) or CONTACT.get(db))
    known, resting = RESTING.get(db), RESTING.get(source)
    RESTING.set(db, known | {host: max(until, known.get(host, 0)) for host, until in resting.items()})
