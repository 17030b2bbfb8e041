"""Growing the tree from the pages that are listed so far.

While a crawl runs, its grown categories are provisional: each call plans them afresh from all listed pages,
so that the order in which those came leaves no mark. The last call of a run settles them, as does any edit.
"""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple

from classifier.growth.survey import Proposal
from classifier.methods.base import Growing
from classifier.page import Example
from classifier.sampling import spaced_out
from classifier.tree import ROOT, Category, CategoryTree
from crawler.models.fitted import Models
from crawler.models.survey import Sample, settled_home, take_sample
from crawler.models.trainer import StaleError, Trainer
from crawler.store import growth as store
from crawler.store.categories import rewrite_paths
from crawler.store.curation import delete_category
from crawler.store.database import Database, snapshot
from crawler.store.frontier import count_pages
from crawler.store.pages import BATCH
from crawler.store.state import GROWN, OUTDATED, REVISION, SURVEYED
from crawler.store.suggestions import hold

EXAMPLES = 9  # for a grown category: more draw in more of its fringe, and slow the fitting
TYPICAL_PAGES = 5
DONOR = 0.15  # the share of a new category's pages that another must give for the rest of its own to be asked


class _Grown(NamedTuple):
    category: Category
    proposal: Proposal
    examples: list[int]  # rows of the survey


def grow(trainer: Trainer, eagerness: float = 1.0, *, final: bool = True) -> list[int]:
    """Add the categories that the listed pages call for, and return the new ids.

    The tree, its model and the pages that move are all worked out first, and saved in one transaction.
    """
    return trainer.until_saved(partial(_grow, trainer, eagerness, final))


def starts_afresh(db: Database, eagerness: float) -> bool:
    """Whether the groups that were passed over before get another chance."""
    return (last := GROWN.get(db)) is None or eagerness > last


def _grow(trainer: Trainer, eagerness: float, final: bool, models: Models) -> list[int]:
    db = trainer.db
    final |= isinstance(models.model.method, Growing)  # whose rule takes nothing back
    with snapshot(db):
        seen = 0 if starts_afresh(db, eagerness) else SURVEYED.get(db)
        sample, ids = take_sample(trainer, seen), count(store.next_category_id(db))
    free, grown = set(sample.provisional), list[_Grown]()
    strangers = []
    for parent, proposal in _propose(sample, models, eagerness):
        if parent is not None:
            grown += _number(sample, parent, proposal, free, ids)
        elif final:
            strangers.append(proposal)
    if not (grown or strangers or sample.provisional):
        return []
    tree = CategoryTree(sorted([*sample.survey.tree, *(it.category for it in grown)], key=lambda it: it.id))
    after = replace(models, model=trainer.fit_model(_examples(trainer, sample, grown), tree))
    moves, saved = (
        list(_moves(trainer, after, _doubtful(db, sample, grown, free, final))),
        after.model.to_bytes(),
    )
    with trainer.writing(models.tree):
        if (REVISION.get(db), store.provisional_categories(db)) != (models.revision, sample.provisional):
            raise StaleError
        for category, proposal, rows in grown:
            store.save_grown(db, category, _evidence(sample, proposal), (sample.ids[row] for row in rows))
        store.move_pages(db, moves)
        for it in strangers:
            ((home, _),) = Counter(sample.survey.filed[row] for row in it.members).most_common(1)
            evidence = _evidence(sample, it) | {"home": tree.path(home)}
            hold(db, it.name, evidence, [sample.ids[row] for row in it.members])
        _withdraw(db, sample, free)
        rewrite_paths(db)
        store.settle(db, (it.category.id for it in grown if final))
        trainer.save(after, model=saved)
    return [it.category.id for it in grown if it.category.id not in sample.provisional]


def _propose(sample: Sample, models: Models, eagerness: float) -> Sequence[tuple[int | None, Proposal]]:
    from classifier.growth import plan, thresholds

    if isinstance(models.model.method, Growing):
        return thresholds.propose(sample.survey, models.model.method, eagerness)
    return plan.propose(sample.survey, eagerness)


def _number(
    sample: Sample, parent: int, proposal: Proposal, free: set[int], ids: Iterator[int]
) -> Iterator[_Grown]:
    """A proposal and its children. One that has the pages of a `free` category takes over its id."""
    id = _predecessor(sample, proposal, free) or next(ids)
    free.discard(id)
    below = {row for child in proposal.children for row in child.members}
    own = [row for row in proposal.members if row not in below]
    category = Category(id, parent, proposal.name, origin="grown")
    yield _Grown(category, proposal, spaced_out(own, EXAMPLES))
    for child in proposal.children:
        yield from _number(sample, id, child, free, ids)


def _predecessor(sample: Sample, proposal: Proposal, candidates: Set[int]) -> int | None:
    """The provisional category that shares most of its pages with a proposal, if any does."""
    before, now = Counter(sample.filed.values()), _origins(sample, proposal)

    def overlap(id: int) -> float:
        below = sample.whole_tree.subtree(id)
        return 2 * sum(now[it] for it in below) / (sum(before[it] for it in below) + now.total())

    best = max(sorted(candidates), key=overlap, default=None)
    return best if best and overlap(best) > 0.5 else None


def _origins(sample: Sample, proposal: Proposal) -> Counter[int]:
    return Counter(sample.filed[sample.ids[row]] for row in proposal.members)


def _donors(sample: Sample, proposal: Proposal) -> set[int]:
    return {id for id, count in _origins(sample, proposal).items() if count >= DONOR * len(proposal.members)}


def _examples(trainer: Trainer, sample: Sample, grown: list[_Grown]) -> Iterator[Example]:
    for example in trainer.examples():
        yield Example(example.page, tuple(id for id in example.categories if id in sample.survey.tree))
    for category, _, rows in grown:
        yield from (Example(sample.survey.pages[row], (category.id,)) for row in rows)


def _doubtful(db: Database, sample: Sample, grown: list[_Grown], free: set[int], final: bool) -> list[int]:
    """The pages that may have to move."""
    donors = {it.category.id: _donors(sample, it.proposal) for it in grown}
    # A page outside the sample is read only if its category goes, or if no later pass will come.
    sources = free.union(*(donors[id] for id in donors if final and id not in sample.provisional))
    touched = sample.provisional.union(*donors.values())
    doubtful = {page.id for page in store.sample_listed(db, sources) if not page.pinned}
    doubtful |= {id for id, category in sample.filed.items() if category in touched}
    return sorted(doubtful | {sample.ids[row] for it in grown for row in it.proposal.members})


def _moves(trainer: Trainer, models: Models, ids: list[int]) -> Iterator[tuple[int, int, float]]:
    """The model has the last word, so that pages stay where they are when they are next classified."""
    for start in range(0, len(ids), BATCH):
        pages = trainer.pages(ids[start : start + BATCH])
        yield from ((id, *it) for id, it in zip(pages, models.place([*pages.values()]), strict=True))


def _evidence(sample: Sample, proposal: Proposal) -> dict[str, object]:
    typical = [sample.survey.pages[row] for row in proposal.members[:TYPICAL_PAGES]]
    pages = [{"url": page.url, "title": page.title} for page in typical]
    return {"terms": proposal.terms, "pages": pages, "size": len(proposal.members)}


def _withdraw(db: Database, sample: Sample, ids: set[int]) -> None:
    """The pages still there came while the tree was planned, or are not listed."""
    for id in ids:
        home = settled_home(sample.whole_tree, id, sample.provisional)
        if store.hand_up(db, id, home) and home == ROOT:
            OUTDATED.set(db, count_pages(db))
        delete_category(db, id)
