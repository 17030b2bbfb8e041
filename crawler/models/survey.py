"""Reading the sample of a directory that growth looks at."""

from collections.abc import Set
from typing import NamedTuple

from classifier.growth.survey import Survey
from classifier.tree import CategoryTree
from crawler.models.trainer import Trainer
from crawler.store import growth as store
from crawler.store.categories import load_tree
from crawler.store.database import Database
from crawler.store.entries import entry_counts
from crawler.store.seeds import unnamed_category

SAMPLE = 4_000  # listed pages; time and memory go with the square, and a subject needs about 13 of them
EXAMPLES = 2_000  # beside those, shared among the categories
LEAST_EXAMPLES, MOST_EXAMPLES = 3, 16  # of one category


class Sample(NamedTuple):
    survey: Survey  # of the directory as if it had no provisional categories
    ids: list[int]  # of the survey's pages
    filed: dict[int, int]  # the category in which each of its movable pages really is, by page id
    whole_tree: CategoryTree
    provisional: set[int]


def take_sample(trainer: Trainer, seen: int = 0) -> Sample:
    """An earlier look has `seen` so many of the first pages."""
    db = trainer.db
    whole_tree, provisional = load_tree(db), store.provisional_categories(db)
    tree = CategoryTree(category for category in whole_tree if category.id not in provisional)
    listed = store.sample_listed(db, (category.id for category in whole_tree), SAMPLE)
    filed = {page.id: page.category for page in listed if not page.pinned}
    examples, declined = _examples(db, tree), store.declined_pages(db)
    extra = [*examples.values(), *(pages[:MOST_EXAMPLES] for pages in declined)]
    ids = list(dict.fromkeys([*(page.id for page in listed), *(id for pages in extra for id in pages)]))
    pages, rows = trainer.pages(ids), {id: row for row, id in enumerate(ids)}
    homes = {category.id: settled_home(whole_tree, category.id, provisional) for category in whole_tree}
    survey = Survey(
        tree,
        pages=[pages[id] for id in ids],
        filed={rows[id]: homes[category] for id, category in filed.items()},
        examples={category: [rows[id] for id in pages] for category, pages in examples.items()},
        listed=sum(entry_counts(db).values()),
        declined=[{rows[id] for id in pages if id in rows} for pages in declined],
        table=trainer.table,
        declined_names=store.declined_names(db),
        seen={rows[page.id] for page in listed if page.sequence <= seen},
        unnamed=unnamed_category(db),
    )
    return Sample(survey, ids, filed, whole_tree, provisional)


def settled_home(tree: CategoryTree, id: int, provisional: Set[int]) -> int:
    """The category itself, or the nearest above it that is not provisional."""
    return settled_home(tree, tree[id].parent, provisional) if id in provisional else id


def _examples(db: Database, tree: CategoryTree) -> dict[int, list[int]]:
    """Pages that stand for each category. A branch without examples has only its children to speak for it."""
    taught = store.taught_categories(db)
    categories = [it.id for it in tree if it.id in taught or not tree.children(it.id)]
    most = min(max(EXAMPLES // max(len(categories), 1), 1), MOST_EXAMPLES)
    found = {id: store.representatives(db, id, min(LEAST_EXAMPLES, most), most) for id in categories}
    return {id: pages for id, pages in found.items() if pages}
