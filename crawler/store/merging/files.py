"""The files of a merge: sources that are only read, and a draft that replaces the target all at once."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from classifier.errors import InputError
from crawler.store.database import (
    Database,
    StoreError,
    check_format,
    connect,
    explained,
    memory_database,
    open_database,
)
from crawler.store.frontier import last_id
from crawler.store.migrations import STEPS, migrations
from crawler.store.state import REVISION

CACHE_KB = 128_000  # of the draft: more keeps a larger index of URLs in memory
IDS_KB = 32_000  # of the tables that translate ids, which links look up in no order


@contextmanager
def open_source(path: Path) -> Iterator[Database]:
    """Open a file so that it cannot change. Unlike `open_database`, this never migrates it."""
    if not path.is_file():
        raise InputError(f"{path} does not exist. Name the files of the crawls to merge.")
    with explained(path), closing(connect(_read_only(path), uri=True)) as db:
        check_format(db, path)
        if not db.table_names():
            raise InputError(f"{path} is not a webgrove database, but empty. Name another file.")
        if len(migrations.applied(db)) < len(STEPS):
            raise InputError(f"{path} is from an older webgrove. `webgrove status --db {path}` updates it.")
        yield db


@contextmanager
def attached(db: Database, path: Path) -> Iterator[None]:
    """One transaction in which `source` is this file as it stood at one moment."""
    before, is_in_use = path.stat().st_mtime_ns, _has_log(path)
    with explained(path):
        db.execute("attach ? as source", [_read_only(path)])
    db.execute("begin")
    try:
        yield
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_CORRUPT:
            raise
        raise StoreError(f"{path} is damaged: {error}. Nothing was merged.") from error
    db.commit()
    db.execute("detach source")
    if not is_in_use and path.stat().st_mtime_ns != before:
        raise StoreError(f"{path} changed while it was being read, so nothing was merged. Try again.")


@contextmanager
def drafting(target: Path) -> Iterator[Database]:
    """A copy of the target, which replaces it in one transaction if the block changes it and ends well."""
    if not target.parent.is_dir():
        raise InputError(f"The folder {target.parent} does not exist, so {target.name} cannot be made there.")
    with ExitStack() as stack, explained(target):
        db = stack.enter_context(open_database(target, exclusive=True)) if target.exists() else None
        # A database without a name is a temporary file, which not even a kill leaves behind.
        draft = stack.enter_context(closing(connect("", uri=True)))
        (db or stack.enter_context(closing(memory_database()))).conn.backup(draft.conn)
        draft.execute(f"pragma cache_size = -{CACHE_KB}")
        draft.execute(f"pragma temp.cache_size = -{IDS_KB}")
        state = _state(draft)
        yield draft
        if db is None or draft.conn.total_changes:
            db = db or stack.enter_context(open_database(target, create=True, exclusive=True))
            if _state(db) != state:
                raise StoreError(f"{target} was edited meanwhile, so nothing was merged. Try again.")
            draft.conn.backup(db.conn)


def _state(db: Database) -> tuple[int, ...]:
    """What moves when somebody edits, reviews or crawls."""
    return REVISION.get(db), db.table("edits").count, last_id(db)


def _read_only(path: Path) -> str:
    """Unless told that the file is immutable, a reader makes a log beside it and leaves that behind."""
    return f"{path.resolve().as_uri()}?{'mode=ro' if _has_log(path) else 'immutable=1'}"


def _has_log(path: Path) -> bool:
    """Whether the file is open elsewhere, or was when its process was killed."""
    return Path(f"{path.resolve()}-wal").exists()
