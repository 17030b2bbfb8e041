"""Teaching a database from examples that were not crawled."""

from pathlib import Path
from typing import NamedTuple

from classifier.errors import InputError
from classifier.page import Example
from classifier.tables import WORDS_ONLY, choose_table, suggest_table
from classifier.weights import parse_weights
from crawler.console import counted, say
from crawler.filing import refile
from crawler.inputs.examples import Collection, read_examples
from crawler.judge import Judge
from crawler.store.categories import given_category, load_tree
from crawler.store.database import Database, open_database, transaction
from crawler.store.examples import add_trained_examples, count_examples, forget_trained_examples
from crawler.store.settings import set_setting

SLOW = 2_000  # examples, from which fitting takes long enough to announce


class Trained(NamedTuple):
    examples: int  # with those of earlier runs and of crawls
    categories: int
    method: str
    table: str
    refiled: int


def train_database(
    path: Path, source: Path, *, method: str | None, table: str | None, weights: str | None, replace: bool
) -> Trained:
    """Add the examples and fit the models. Unless all of that works, the database stays as it was."""
    settings = {"method": method, "table": table, "weights": weights and parse_weights(weights)}
    if table:
        choose_table(table)  # to refuse a wrong name before the examples are read
    collection = read_examples(source)
    sample = [example.page for example in collection.examples[:: len(collection.examples) // 200 + 1]]
    with open_database(path, create=True, exclusive=True) as db:
        with transaction(db):
            for name, value in settings.items():
                if value:
                    set_setting(db, name, value)
            if replace:
                forget_trained_examples(db)
            _store(db, collection)
            del collection  # the judge loads its own copy
            if (count := count_examples(db)) >= SLOW:
                say(f"Learning from {counted(count, 'example')}…")
            judge = Judge.train(db)
        if advice := suggest_table(sample, judge.table):
            say(advice)
        model, table = judge.model, judge.table.name if judge.table else WORDS_ONLY
        return Trained(count, len(model.categories), model.method_name, table, refile(db, judge))


def _store(db: Database, collection: Collection) -> None:
    tree, own = load_tree(db), collection.tree
    ids = {category.id: given_category(db, tree, own.path(category.id)) for category in own}
    if not any(ids.values()):
        raise InputError("Every category of these examples has been removed from this database.")
    if removed := [own.path(id) for id in ids if ids[id] is None]:
        say(f"Left out the examples of categories that were removed: {', '.join(removed)}.")
    add_trained_examples(
        db,
        (
            Example(example.page, tuple({stored for id in example.categories if (stored := ids[id])}))
            for example in collection.examples
        ),
    )
