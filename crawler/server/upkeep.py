"""What the server prepares in the background, so that no request has to wait for it."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from threading import Lock, Thread

from classifier.errors import WebgroveError
from classifier.model import Model
from crawler.directory.explanation import saved_model
from crawler.server.jobs import Job
from crawler.server.learning import Learner
from crawler.store.categories import load_tree
from crawler.store.database import Database, data_version, memory_database, open_database, snapshot
from crawler.store.models import model_version
from crawler.store.overview import load_overview
from crawler.web.search import catch_up

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.5
# A task rests this many times as long as it worked: more leaves a crawl more CPU, and the pages staler.
REST = 10
LONGEST_REST_SECONDS = 20


class Upkeep:
    """Follows the file's changes with the search index, the overview and the model."""

    def __init__(self, path: Path, title: str = "") -> None:
        self.path, self.title = path, title  # for a directory that is yet to be made
        self.learner = Learner(path)
        self.job: Job | None = None  # the latest
        self.options: dict[str, str] = {}  # that it was given, and that the file does not remember
        self.rows: list[tuple[str, str]] = []  # the categories and addresses that were typed before a search
        self.backlog = 0  # listed pages that search cannot find yet
        self._model: Model | None = None
        self._model_key: object = None
        self._model_lock = Lock()
        is_missing = not path.exists() and path.parent.is_dir()
        with closing(memory_database()) if is_missing else open_database(path) as db:
            self.count(db)

    def start(self) -> None:
        self.learner.start()
        for task in (self.index, self.count, self.model):
            Thread(target=self._follow, args=[task], daemon=True).start()

    def index(self, db: Database) -> None:
        for left in catch_up(db):
            self.backlog = left

    def count(self, db: Database) -> None:
        with snapshot(db):
            self.overview = load_overview(db)

    def model(self, db: Database) -> Model | None:
        """The saved model in today's tree, if there is one that can be loaded."""
        key = model_version(db), list(load_tree(db))
        with self._model_lock:
            if key != self._model_key:
                self._model, self._model_key = saved_model(db), key
            return self._model

    def _follow(self, task: Callable[[Database], object]) -> None:
        while True:
            while not self.path.exists():
                time.sleep(POLL_SECONDS)
            try:
                with open_database(self.path) as db:
                    _after_each_change(db, self.path, task)
            except (WebgroveError, OSError) as error:
                if self.path.exists():
                    logger.warning("%s", error)
                    time.sleep(LONGEST_REST_SECONDS)


def _after_each_change(db: Database, path: Path, task: Callable[[Database], object]) -> None:
    """Until the file is replaced by another."""
    seen, opened = None, path.stat()
    while os.path.samestat(opened, path.stat()):
        started = time.thread_time()
        if seen != (version := data_version(db)):
            seen = version
            task(db)
        time.sleep(POLL_SECONDS + min(REST * (time.thread_time() - started), LONGEST_REST_SECONDS))
