"""Making examples of the seeds that have been fetched."""

from classifier.tree import ROOT, SLASH
from crawler.models.trainer import Trainer
from crawler.store import seeds as store
from crawler.store.categories import add_category, load_tree
from crawler.store.curation import correct
from crawler.store.database import transaction
from crawler.store.state import PRESUMED, outdate_models


def adopt_examples(trainer: Trainer) -> None:
    db = trainer.db
    bare = [page for page, category in store.new_examples(db) if category is None]
    name = _name(trainer, bare) if bare and not store.has_unnamed_category(db) else None
    with transaction(db):
        if name:
            tree = load_tree(db)
            store.set_unnamed_category(db, tree.child(ROOT, name) or add_category(db, tree, ROOT, name))
        refused = store.new_off_topic_examples(db)
        for page in refused:
            correct(db, page, None)
        adopted = [(page, category) for page, category in store.new_examples(db) if category]
        for page, category in adopted:
            store.add_example(db, page, category)
        presumed = len(store.presumed_examples(db))
        if refused or adopted or presumed > PRESUMED.get(db):
            PRESUMED.set(db, presumed)
            outdate_models(db)


def _name(trainer: Trainer, seeds: list[int]) -> str:
    """For the one category that bare URLs make."""
    from classifier.growth.naming import name_topic

    ids = [*(id for id, _ in store.presumed_examples(trainer.db, unnamed=True)), *seeds]
    return name_topic(list(trainer.pages(ids).values()), trainer.table).replace("/", SLASH)
