"""What each run and edit added, moved and dropped. Triggers note every move; a change accounts for them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, Self

from crawler.messages import counted
from crawler.store.database import Database, transaction

Kind = Literal["run", "edit", "undo"]

_COLUMNS = """id, made_at, kind, summary, added, moved, dropped, undone,
    exists (select 1 from journal where change_id = changes.id), new_categories, lost_categories"""


class Change(NamedTuple):
    id: int
    made_at: str  # UTC
    kind: Kind
    summary: str
    added: int  # pages
    moved: int
    dropped: int
    is_undone: bool
    can_undo: bool  # once the edits after it are undone
    new_categories: list[str]
    lost_categories: list[str]

    @property
    def effect(self) -> str:
        """Such as "3 pages added, 1 moved"; empty if no page was."""
        counts = {"added": self.added, "moved": self.moved, "dropped": self.dropped}
        said = [(count, verb) for verb, count in counts.items() if count]
        return ", ".join(
            f"{f'{n:,}' if at else counted(n, 'page')} {verb}" for at, (n, verb) in enumerate(said)
        )

    def __str__(self) -> str:
        effect = self.effect or ("no page was added, moved or dropped" if self.kind == "run" else "")
        return f"{self.summary}: {effect}." if effect else f"{self.summary}."


class Move(NamedTuple):
    url: str
    title: str
    source: str | None  # None if the page was added
    target: str | None  # None if it was dropped

    @property
    def verb(self) -> str:
        return "moved" if self.source and self.target else "added" if self.target else "dropped"


class Draft:
    """A change that is under way. A run accounts for all moves, and an edit for those that it makes."""

    def __init__(self, db: Database, kind: Kind, summary: str = "") -> None:
        self.summary = summary
        self._db, self._kind, self._paths = db, kind, _paths(db)
        latest = db.execute("select ifnull(max(id), 0) from unreported").fetchone()[0]
        self._since = 0 if kind == "run" else latest

    @classmethod
    def of_run(cls, db: Database, summary: str) -> Self:
        """What a killed run left unreported becomes a change of its own."""
        if db.execute("select 1 from unreported").fetchone():
            cls(db, "run", "Ran, and was cut short").save()
        return cls(db, "run", summary)

    def save(self) -> Change:
        db, before = self._db, self._paths
        with transaction(db):
            after = _paths(db)
            new = [path for id, path in after.items() if id not in before]
            # No run removes a category that the user has seen, but they may have done so meanwhile.
            lost = [path for id, path in before.items() if id not in after and self._kind != "run"]
            (id,) = db.execute(
                """insert into changes (made_at, kind, summary, new_categories, lost_categories)
                values (strftime('%Y-%m-%dT%H:%M:%SZ'), ?, ?, ?, ?) returning id""",
                [self._kind, self.summary, json.dumps(sorted(new)), json.dumps(sorted(lost))],
            ).fetchone()
            _claim_moves(db, id, self._since)
            change = load_change(db, id)
        assert change
        return change


@contextmanager
def reported_run(db: Database, summary: str) -> Iterator[list[Change]]:
    """The list gets the run's change when the block ends, in whatever way."""
    draft, saved = Draft.of_run(db, summary), list[Change]()
    try:
        yield saved
    finally:
        saved.append(draft.save())


def load_changes(db: Database, limit: int = -1, offset: int = 0) -> list[Change]:
    """The latest first."""
    rows = db.execute(f"select {_COLUMNS} from changes order by id desc limit ? offset ?", [limit, offset])
    return list(map(_change, rows))


def load_change(db: Database, id: int) -> Change | None:
    return next(map(_change, db.execute(f"select {_COLUMNS} from changes where id = ?", [id])), None)


def count_changes(db: Database) -> int:
    return db.table("changes").count


def load_moves(db: Database, change: int, limit: int = -1, offset: int = 0) -> Iterator[Move]:
    """Dropped pages first, then moved ones, then added ones."""
    rows = db.execute(
        """select url, iif(title = '', url, title), source, target from moves join pages on id = page_id
        where change_id = ? order by target is not null, source is null, target, page_id limit ? offset ?""",
        [change, limit, offset],
    )
    return map(Move._make, rows)


def mark_undone(db: Database, id: int) -> None:
    db.table("changes").update(id, {"undone": 1})


def _change(row: Sequence[Any]) -> Change:
    *plain, undone, can_undo, new, lost = row
    return Change._make([*plain, bool(undone), bool(can_undo), json.loads(new), json.loads(lost)])


def _paths(db: Database) -> dict[int, str]:
    return dict(db.execute("select id, path from categories"))


def _claim_moves(db: Database, change: int, since: int) -> None:
    """Of each page's steps, only where it started and where it ended count."""
    values = {"change": change, "since": since}
    db.execute(
        """insert into moves select :change, first.page_id, first.source,
            ifnull((select path from categories where id = last.target_id), last.target)
        from (select min(id) as start, max(id) as finish from unreported where id > :since group by page_id)
            join unreported first on first.id = start join unreported last on last.id = finish
        where first.source_id is not last.target_id""",
        values,
    )
    db.execute("delete from unreported where id > :since", values)
    db.execute(
        """update changes set (added, moved, dropped) = (
            select total(source is null), total(source not null and target not null), total(target is null)
            from moves where change_id = :change
        ) where id = :change""",
        values,
    )


def has_run_since(db: Database, change: int) -> bool:
    return bool(db.execute("select 1 from changes where kind = 'run' and id > ?", [change]).fetchone())
