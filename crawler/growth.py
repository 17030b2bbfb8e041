"""Growing the tree from the pages that are listed so far.

While a crawl runs, its grown categories are provisional: each call plans them afresh from all listed pages,
so that the order in which those came leaves no mark. The last call of a run settles them, as does any edit.
"""

from collections import Counter
from collections.abc import Iterator, Set
from typing import TYPE_CHECKING

from classifier.growth.survey import Proposal, spaced_out
from classifier.methods.base import Growing
from classifier.tree import MAX_DEPTH, ROOT
from crawler.store import growth as store
from crawler.store.database import Database, transaction
from crawler.store.pages import BATCH
from crawler.store.settings import get_setting
from crawler.survey import Sample, settled_home, take_sample

if TYPE_CHECKING:
    from crawler.judge import Judge

EXAMPLES = 9  # for a grown category: more draw in more of its fringe, and slow the fitting
TYPICAL_PAGES = 5
ASKED, OWNED = 40, 0.8  # pages of a group; and the share of them by which a category claims it
DONOR = 0.15  # the share of a new category's pages that another must give for the rest of its own to be asked


def grow(db: Database, judge: "Judge", eagerness: float = 1.0, *, final: bool = True) -> list[int]:
    """Add the categories that the listed pages call for, move pages into them, and return the new ids."""
    by_thesis = isinstance(judge.model.method, Growing)  # whose rule takes nothing back, and alters the model
    while True:
        edits = get_setting(db, "edits")
        sample = take_sample(db, judge)
        proposals = _propose(sample, judge, eagerness)
        with transaction(db):
            if get_setting(db, "edits") == edits:  # or the plan is for a tree that the user has since changed
                planted, doubtful = _replant(db, sample, proposals, final or by_thesis)
                break
    if planted or sample.provisional or by_thesis:
        judge.refit_model(db)
        _reclassify(db, judge, sorted(doubtful))
    return [id for id in planted if id not in sample.provisional]


def _propose(sample: Sample, judge: "Judge", eagerness: float) -> list[tuple[int, Proposal]]:
    from classifier.growth import plan, thresholds

    if isinstance(judge.model.method, Growing):
        return thresholds.propose(sample.survey, judge.model.method, eagerness)
    proposals = plan.propose(sample.survey, eagerness)
    return [(_owner(sample, judge, parent, proposal), proposal) for parent, proposal in proposals]


def _owner(sample: Sample, judge: "Judge", parent: int, proposal: Proposal) -> int:
    """A group that a given category admits most of is a part of that one, and takes nothing from it."""
    tree, topic = sample.survey.tree, judge.topic
    pages = [sample.survey.pages[row] for row in spaced_out(proposal.members, ASKED)]
    shares = (topic.relevances(pages) >= judge.min_relevance).mean(axis=0).tolist()
    below = {
        id for id in tree.subtree(parent) if not tree.children(id) and len(tree.lineage(id)) < MAX_DEPTH - 2
    }
    claims = [(share, id) for share, id in zip(shares, topic.categories.tolist(), strict=True) if id in below]
    share, owner = max(claims, default=(0, parent))
    return owner if share > OWNED else parent


def _replant(
    db: Database, sample: Sample, proposals: list[tuple[int, Proposal]], final: bool
) -> tuple[list[int], set[int]]:
    """Put the proposals in place of the provisional categories. Return their ids and the pages to refile."""
    store.withdraw(db, sample.provisional)
    free = set(sample.provisional)
    planted = dict(it for parent, proposal in proposals for it in _plant(db, sample, parent, proposal, free))
    donors = {id: _donors(sample, proposal) for id, proposal in planted.items()}
    # A page outside the sample is read only if its category is gone, or if no later refiling will come.
    sources = free.union(*(donors[id] for id in planted if final and id not in sample.provisional))
    touched = sample.provisional.union(*donors.values())
    doubtful = {page.id for page in store.sample_listed(db, sources) if not page.pinned}
    doubtful |= {id for id, category in sample.filed.items() if category in touched}
    doubtful |= {sample.ids[row] for proposal in planted.values() for row in proposal.members}
    for id in free:
        if (home := settled_home(sample.whole_tree, id, sample.provisional)) != ROOT:
            store.hand_up(db, id, home)
    if final:
        store.settle(db, planted)
    return list(planted), doubtful


def _plant(
    db: Database, sample: Sample, parent: int, proposal: Proposal, free: set[int]
) -> Iterator[tuple[int, Proposal]]:
    """Store a proposal and its children. One that has the pages of a `free` category takes over its id."""
    typical = [sample.survey.pages[row] for row in proposal.members[:TYPICAL_PAGES]]
    evidence = {
        "terms": proposal.terms,
        "pages": [{"url": page.url, "title": page.title} for page in typical],
        "size": len(proposal.members),
    }
    former = _predecessor(sample, proposal, free)
    id = store.add_grown(db, sample.survey.tree, former, parent, proposal.name, evidence)
    free.discard(id)
    below = {row for child in proposal.children for row in child.members}
    own = [row for row in proposal.members if row not in below]
    store.add_grown_examples(db, id, (sample.ids[row] for row in spaced_out(own, EXAMPLES)))
    yield id, proposal
    for child in proposal.children:
        yield from _plant(db, sample, id, child, free)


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


def _reclassify(db: Database, judge: "Judge", ids: list[int]) -> None:
    """The model has the last word, so that pages stay where they are when they are next classified."""
    for start in range(0, len(ids), BATCH):
        pages = judge.pages(db, ids[start : start + BATCH])
        batch = list(pages.values())
        decisions = judge.place(batch, judge.topic.relevances(batch))
        with transaction(db):
            store.move_pages(db, ((id, *decision) for id, decision in zip(pages, decisions, strict=True)))
