"""The frontier's rows as they are now: the database, with the changes that have yet to be written."""

from collections import Counter
from collections.abc import Collection, Iterable

from crawler.items import WAITING, Candidate
from crawler.store import frontier as rows
from crawler.store.database import Database, transaction


class Ledger:
    """Hands out one object for each URL in use, so that no change to it is lost to a stale copy."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self.leased: dict[int, Candidate] = {}  # by key. Only here, so that a crash leaves them waiting
        self.links: list[tuple[int, int, str, int]] = []
        self._changed: dict[int, Candidate] = {}
        self._tally: Counter[tuple[str, str | None]] = Counter()
        self.last_id = self._last_written = rows.last_id(db)

    @property
    def has_changes(self) -> bool:
        return bool(self._changed or self.links)

    def find(self, keys: Collection[int]) -> dict[int, Candidate]:
        changed, leased = self._changed, self.leased
        found = {key: candidate for key in keys if (candidate := changed.get(key) or leased.get(key))}
        stored = rows.by_keys(self.db, [key for key in keys if key not in found])
        return found | {candidate.key: candidate for candidate in stored}

    def current(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """Rows just read from the database, each replaced by its newer self if it has one."""
        return [
            self._changed.get(candidate.key) or self.leased.get(candidate.key) or candidate
            for candidate in candidates
        ]

    def get(self, id: int) -> Candidate:
        if id > self._last_written:
            return next(candidate for candidate in self._changed.values() if candidate.id == id)
        return self.current([rows.by_id(self.db, id)])[0]

    def create(self, key: int, url: str, host: str) -> Candidate:
        self.last_id += 1
        self._tally[WAITING, None] += 1
        candidate = self._changed[key] = Candidate(self.last_id, key, url, host)
        return candidate

    def mark(self, candidate: Candidate, state: str, reason: str | None = None) -> None:
        """Set a candidate's state, and write it with its other changes at the next flush."""
        if state != candidate.state or reason != candidate.reason:
            self._tally[candidate.state, candidate.reason] -= 1
            self._tally[state, reason] += 1
            candidate.state, candidate.reason = state, reason
        self._changed[candidate.key] = candidate

    def flush(self) -> list[Candidate]:
        """Write the changes, and return the candidates that they touched."""
        changed = list(self._changed.values())
        with transaction(self.db):
            rows.insert(self.db, [candidate for candidate in changed if candidate.id > self._last_written])
            rows.update(self.db, [candidate for candidate in changed if candidate.id <= self._last_written])
            rows.insert_links(self.db, self.links)
            rows.adjust_tally(self.db, self._tally)
        self._tally.clear()
        self._last_written = self.last_id
        self._changed.clear()
        self.links.clear()
        return changed
