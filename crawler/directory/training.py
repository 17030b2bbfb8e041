"""Teaching a database from examples that were not crawled."""

import logging
from pathlib import Path
from typing import NamedTuple

from classifier.errors import InputError
from classifier.page import Example
from classifier.tables import WORDS_ONLY, suggest_table
from crawler.inputs.examples import Collection, read_examples
from crawler.messages import counted
from crawler.models.choices import checked_choices, save_choices
from crawler.models.reclassify import reclassify
from crawler.models.trainer import Trainer
from crawler.store.categories import given_category, load_tree
from crawler.store.changes import Draft
from crawler.store.database import Database, open_database, transaction
from crawler.store.examples import add_trained_examples, count_examples, forget_trained_examples
from crawler.store.state import outdate_models

logger = logging.getLogger(__name__)

SLOW = 2_000  # examples, from which fitting takes long enough to announce


class Trained(NamedTuple):
    examples: int  # with those of earlier runs and of crawls
    categories: int
    method: str
    table: str
    refiled: int


def train(
    path: Path, source: Path, *, method: str | None, table: str | None, weights: str | None, replace: bool
) -> Trained:
    """Add the examples, all or none, and then fit the models."""
    choices = checked_choices(method=method, table=table, weights=weights)
    collection = read_examples(source)
    sample = [example.page for example in collection.examples[:: len(collection.examples) // 200 + 1]]
    with open_database(path, create=True, exclusive=True) as db:
        change = Draft.of_run(db, f"Trained on {source.name}")
        with transaction(db):
            save_choices(db, choices)
            if replace:
                forget_trained_examples(db)
            _store(db, collection)
            outdate_models(db)
        del collection  # the trainer loads its own copy
        if (count := count_examples(db)) >= SLOW:
            logger.info("Learning from %s…", counted(count, "example"))
        model = (trainer := Trainer(db)).current().model
        if advice := suggest_table(sample, model.table):
            logger.warning(advice)
        table = model.table.name if model.table else WORDS_ONLY
        refiled = reclassify(trainer)
        change.save()
        return Trained(count, len(model.categories), model.method_name, table, refiled)


def _store(db: Database, collection: Collection) -> None:
    tree, own = load_tree(db), collection.tree
    ids = {category.id: given_category(db, tree, own.path(category.id)) for category in own}
    if not any(ids.values()):
        raise InputError("Every category of these examples has been removed from this database.")
    if removed := [own.path(id) for id in ids if ids[id] is None]:
        logger.warning(f"Left out the examples of categories that were removed: {', '.join(removed)}.")
    add_trained_examples(
        db,
        (
            Example(example.page, tuple({stored for id in example.categories if (stored := ids[id])}))
            for example in collection.examples
        ),
    )
