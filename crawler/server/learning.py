"""The server's side of review: it keeps questions ready, and applies the browser's edits to other pages."""

import logging
import time
from contextlib import ExitStack
from pathlib import Path
from threading import Event, Lock, Thread

from crawler.directory.api import Directory
from crawler.directory.review import Question, Review
from crawler.store.database import Database, is_busy
from crawler.store.review import undecided

logger = logging.getLogger(__name__)

READY = 10  # questions, so that nobody waits for the next while the last answer is learnt
PAUSE = 3  # seconds without an edit, after which every page is judged again
IDLE = 60  # and after which the pages in memory are let go
PATIENCE = 5  # seconds that a request waits for other work to end


class BusyError(Exception):
    """Questions cannot be chosen just now."""


class Learner:
    def __init__(self, path: Path) -> None:
        self.skipped: set[int] = set()
        self.is_due = False  # there are edits that the other pages do not follow yet
        self._path, self._edited, self._lock = path, Event(), Lock()
        self._open = ExitStack()
        self._review: Review | None = None
        self._questions: list[Question] = []

    def start(self) -> None:
        Thread(target=self._follow, daemon=True).start()

    def notice(self, *, is_undo: bool = False) -> None:
        """An edit was made."""
        self.is_due = True
        self._edited.set()
        if is_undo:
            self._questions = []
        if review := self._review:
            review.interrupt()

    def question(self, db: Database) -> Question | None:
        """The next one; None if there is none left."""
        if found := self._first(db):
            return found
        if not self._lock.acquire(timeout=PATIENCE):
            raise BusyError
        try:
            self._choose()
        finally:
            self._lock.release()
        return self._first(db)

    def _first(self, db: Database) -> Question | None:
        questions = self._questions
        waiting = undecided(db, [it.page_id for it in questions]) - self.skipped
        return next((it for it in questions if it.page_id in waiting), None)

    def _session(self) -> Review:
        self._review = self._review or self._open.enter_context(Directory(self._path).review(answering=False))
        return self._review

    def _choose(self) -> None:
        (review := self._session()).learn()
        self._questions = review.questions(READY, set(self.skipped))

    def _close(self) -> None:
        self._review, self._questions = None, []
        self._open.close()

    def _follow(self) -> None:
        while True:
            try:
                self._step()
            except Exception as error:  # the next edit deserves another try, whatever this was
                logger.warning("The edits could not be applied to other pages. %s", error)
                self.is_due = False

    def _step(self) -> None:
        if not self._edited.wait(IDLE):
            with self._lock:
                self._close()
            return
        self._edited.clear()
        with self._lock:
            if self._questions:
                self._choose()
        if self._edited.wait(PAUSE):
            return
        while is_busy(self._path):  # a crawl applies them itself, unless it is just ending
            time.sleep(PAUSE)
        with self._lock:
            is_reviewing = bool(self._questions)
            self._close()  # a refresh may have changed the pages
            if len(Directory(self._path).tree()):
                self._session().apply()
            self.is_due = self._edited.is_set()
            if is_reviewing:
                self._choose()
