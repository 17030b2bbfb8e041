"""The frontier's rows as they are now: the database, with the changes that have yet to be written."""

from collections import Counter
from collections.abc import Collection, Iterable

from crawler.store import frontier as rows
from crawler.store.database import Database, transaction
from crawler.store.frontier import WAITING, Entry


class Ledger:
    """Hands out one object for each URL in use, so that no change to it is lost to a stale copy."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self.leased: dict[int, Entry] = {}  # by key. Only here, so that a crash leaves them waiting
        self.links: list[tuple[int, int, str, int]] = []
        self._changed: dict[int, Entry] = {}
        self._tally: Counter[tuple[str, str | None]] = Counter()
        self._last_id = self._last_written = rows.last_id(db)

    @property
    def has_changes(self) -> bool:
        return bool(self._changed or self.links)

    def find(self, keys: Collection[int]) -> dict[int, Entry]:
        changed, leased = self._changed, self.leased
        found = {key: entry for key in keys if (entry := changed.get(key) or leased.get(key))}
        stored = rows.by_keys(self.db, [key for key in keys if key not in found])
        return found | {entry.key: entry for entry in stored}

    def current(self, entries: Iterable[Entry]) -> list[Entry]:
        """Rows just read from the database, each replaced by its newer self if it has one."""
        return [self._changed.get(entry.key) or self.leased.get(entry.key) or entry for entry in entries]

    def get(self, id: int) -> Entry:
        if id > self._last_written:
            return next(entry for entry in self._changed.values() if entry.id == id)
        return self.current([rows.by_id(self.db, id)])[0]

    def create(self, key: int, url: str, host: str) -> Entry:
        self._last_id += 1
        self._tally[WAITING, None] += 1
        entry = self._changed[key] = Entry(self._last_id, key, url, host)
        return entry

    def mark(self, entry: Entry, state: str, reason: str | None = None) -> None:
        """Set an entry's state, and write it with its other changes at the next flush."""
        if state != entry.state or reason != entry.reason:
            self._tally[entry.state, entry.reason] -= 1
            self._tally[state, reason] += 1
            entry.state, entry.reason = state, reason
        self._changed[entry.key] = entry

    def flush(self) -> list[Entry]:
        """Write the changes, and return the entries that they touched."""
        changed = list(self._changed.values())
        with transaction(self.db):
            rows.insert(self.db, [entry for entry in changed if entry.id > self._last_written])
            rows.update(self.db, [entry for entry in changed if entry.id <= self._last_written])
            rows.insert_links(self.db, self.links)
            rows.adjust_tally(self.db, self._tally)
        self._tally.clear()
        self._last_written = self._last_id
        self._changed.clear()
        self.links.clear()
        return changed
