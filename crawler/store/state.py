"""The small values that a database remembers, each with its type and its default."""

import json
from dataclasses import dataclass
from typing import Generic, NotRequired, TypedDict, TypeVar

from classifier.relevance import ON_TOPIC
from crawler.store.database import Database

T = TypeVar("T")


@dataclass(frozen=True)
class Stored(Generic[T]):
    name: str
    default: T

    def get(self, db: Database) -> T:
        row = db.execute("select value from settings where name = ?", [self.name]).fetchone()
        return json.loads(row[0]) if row else self.default

    def set(self, db: Database, value: T) -> bool:
        """Whether that changed it."""
        if is_new := value != self.get(db):
            sql = "insert into settings values (?, ?) on conflict do update set value = excluded.value"
            db.execute(sql, [self.name, json.dumps(value)])
        return is_new


class Team(TypedDict):
    crawl: str  # a digest of the seeds and the number of workers
    file: str
    finished: str  # the last run that this file saw end
    # Teams that an earlier release started lack these.
    by_domain: NotRequired[bool]  # whether it shares out registered domains, and not hosts
    server: NotRequired[str]  # names the state in Redis, which is new once Redis has lost it


# The user's choices; None where they made none.
METHOD = Stored[str | None]("method", None)
TABLE = Stored[str | None]("table", None)
WEIGHTS = Stored[dict[str, float] | None]("weights", None)
MIN_RELEVANCE = Stored[float | None]("min_relevance", None)
HOSTS = Stored[list[str] | None]("hosts", None)  # an empty list means any
INCLUDE, EXCLUDE = Stored[list[str]]("include", []), Stored[list[str]]("exclude", [])
RENDER = Stored("render", "auto")
ENTRIES = Stored("entries", "pages")
LANGUAGES = Stored[list[str]]("languages", [])
TITLES = Stored[dict[str, str]]("titles", {})  # by the id of the published branch; 0 is the whole tree
CONTACT = Stored[str | None]("contact", None)  # empty once the user has been told that there is none

# How the models stand.
REVISION = Stored("revision", 0)  # rises whenever the tree, the examples or those choices change
FITTED = Stored[int | None]("fitted", None)  # the revision of the saved models
PRESUMED = Stored("presumed", 0)  # how many presumed examples the revision includes
OUTDATED = Stored("outdated_pages", 0)  # so many of the first pages were judged before that revision
FINISHED = Stored("finished", 0)  # pages at the end of the last run that judged them again
GROWN = Stored[float | None]("grown", None)  # how eagerly the tree was last grown; None if it is due again
SURVEYED = Stored("surveyed", 0)  # the pages that there were then

RESTING = Stored[dict[str, float]]("resting", {})  # the Unix time until which each server asked for peace
SEEDS_RETRIED = Stored("seeds_retried", 0.0)  # the Unix time when dead seeds last had their turn
WORKER = Stored[str | None]("worker", None)
TEAM = Stored[Team | None]("team", None)
DEMO = Stored("demo", False)


def outdate_models(db: Database) -> None:
    REVISION.set(db, REVISION.get(db) + 1)


def is_outdated(db: Database) -> bool:
    """Whether some pages have yet to follow an edit."""
    return FITTED.get(db) not in (None, REVISION.get(db)) or bool(OUTDATED.get(db))


def min_relevance(db: Database) -> float:
    """The relevance from which a page is listed."""
    return ON_TOPIC if (chosen := MIN_RELEVANCE.get(db)) is None else chosen
