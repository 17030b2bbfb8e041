"""Opening the file safely: ours, not from a newer release, migrated, and written by one crawl."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from sqlite_utils import Database as Database

from classifier.errors import InputError, WebgroveError
from classifier.sites import is_about_page
from crawler.store.migrations import STEPS, migrations

APPLICATION_ID = int.from_bytes(b"grov")
BUSY_SECONDS = 60


class StoreError(WebgroveError):
    """The database cannot be read or written."""


@contextmanager
def open_database(path: Path, *, create: bool = False, exclusive: bool = False) -> Iterator[Database]:
    """Open a directory's file. `exclusive` keeps out other crawls, but neither readers nor small edits."""
    if sqlite3.sqlite_version_info < (3, 35):
        raise StoreError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and webgrove needs 3.35 or later."
        )
    if not create and not path.exists():
        raise InputError(f"{path} does not exist. Make it with `webgrove crawl`, or name another with --db.")
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist, so {path.name} cannot be made there.")
    with ExitStack() as stack, explained(path):
        if not path.exists():
            # A program that had a deleted file open keeps its log, which would damage this one.
            for suffix in ("-wal", "-shm"):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
        db = stack.enter_context(closing(connect(path)))
        check_format(db, path)
        if exclusive:
            stack.enter_context(_sole_writer(path))
        _prepare(db)
        yield db


def is_busy(path: Path) -> bool:
    """Whether a crawl, or other work that keeps crawls out, has the file now."""
    if not path.exists():
        return False
    try:
        with _sole_writer(path):
            return False
    except StoreError:
        return True


def second_connection(db: Database) -> Database | None:
    """For another thread; None for a database in memory."""
    if not (path := db.execute("pragma database_list").fetchone()[2]):
        return None
    _prepare(other := connect(path))
    other.execute("pragma cache_size = -8000")  # it reads most pages only once
    return other


def memory_database() -> Database:
    db = connect(":memory:")
    _prepare(db)
    return db


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """All or nothing. It takes the write lock at once, so that a busy file means a wait, not an error."""
    if db.conn.in_transaction:
        yield
        return
    db.conn.execute("begin immediate")
    try:
        yield
        db.commit()
    finally:
        db.rollback()


@contextmanager
def snapshot(db: Database) -> Iterator[None]:
    """Read the file as it stands now, whatever is written meanwhile. No writer has to wait for this."""
    with db.atomic():
        yield


def data_version(db: Database) -> int:
    """A number that changes whenever another connection writes to the file."""
    return int(db.execute("pragma data_version").fetchone()[0])


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's complaints about the file or the disk into errors for the user."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            raise _not_ours(path) from error
        if code == sqlite3.SQLITE_CORRUPT:
            raise StoreError(
                f"{path} is damaged: {error}. Use a copy, or `sqlite3 {path} .recover`."
            ) from error
        is_safe = (
            code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY) and path.exists()
        )
        raise StoreError(f"{path}: {error}.{' What was saved before is intact.' * is_safe}") from error


def connect(path: Path | str, *, uri: bool = False) -> Database:
    """A connection may pass from one thread to another, but only one uses it at a time."""
    connection = sqlite3.connect(
        path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=uri
    )
    connection.create_function("is_about_page", 1, is_about_page, deterministic=True)
    return Database(connection, execute_plugins=False)


def check_format(db: Database, path: Path) -> None:
    if db.execute("pragma application_id").fetchone()[0] != APPLICATION_ID and db.table_names():
        raise _not_ours(path)
    if any(applied.name not in STEPS for applied in migrations.applied(db)):
        raise InputError(f"{path} was written by a newer webgrove. Upgrade webgrove to open it.")


def _not_ours(path: Path) -> InputError:
    return InputError(f"{path} is not a webgrove database, and was left alone. Name another file.")


def _prepare(db: Database) -> None:
    if migrations.pending(db):
        db.execute(f"pragma application_id = {APPLICATION_ID}")
        db.execute("pragma journal_mode = wal")
        with transaction(db):
            migrations.apply(db)
    db.execute("pragma synchronous = normal")
    db.execute("pragma wal_autocheckpoint = 8000")  # index pages change often: copy them back seldom
    db.execute("pragma cache_size = -64000")


@contextmanager
def _sole_writer(path: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(f"{path.resolve()}.lock")
    try:
        lock.acquire(timeout=0.2)  # long enough for another process to see whether it is busy
    except Timeout:
        raise StoreError(
            f"Another webgrove is working on {path}. Wait for it, or name another file."
        ) from None
    try:
        yield
    finally:
        lock.release()
