"""Bringing one file's pages into another: each text once, and filed as the user filed it."""

from collections.abc import Callable, Mapping

from classifier.extract.duplicates import fingerprint, form_of
from classifier.page import Page
from classifier.tree import CategoryTree
from crawler.directory.merging.trees import Counterpart
from crawler.engine.duplicates import Deduplicator
from crawler.items import Candidate, Visit
from crawler.messages import with_progress
from crawler.store.categories import load_tree
from crawler.store.curation import correct
from crawler.store.database import Database
from crawler.store.edit_log import log_filing
from crawler.store.merging import pages as store
from crawler.store.merging.examples import corrections
from crawler.store.pages import page_as_stored
from crawler.store.visits import give_way, standing


def deduplicate(db: Database) -> None:
    """Mark the new pages that repeat earlier ones. Only those with a fingerprint in common are read."""
    deduplicator = Deduplicator(db)
    for suspect in with_progress(store.copy_fingerprints(db), "Pages compared"):
        if original := _original(db, deduplicator, suspect):
            store.mark_duplicate(db, suspect.id, original)


def _original(db: Database, deduplicator: Deduplicator, suspect: store.Suspect) -> int | None:
    page = page_as_stored(db, suspect.id)
    claimed = _claimed_key(page, suspect)
    visit = Visit(Candidate(suspect.id, suspect.key, page.url, page.host), page.url, page=page)
    deduplicator.strip(visit)
    return deduplicator.admit(visit, claimed)


def _claimed_key(page: Page, suspect: store.Suspect) -> int | None:
    """The address that a page claims is stored only as the one band that its text does not account for."""
    if suspect.key in suspect.bands:
        return suspect.key
    rest = suspect.bands.difference(fingerprint(page), [form_of(page)])
    return rest.pop() if len(rest) == 1 else None


def copy_corrections(
    db: Database,
    theirs: CategoryTree,
    counterparts: Mapping[int, Counterpart],
    overruled: Callable[[str], None],
) -> None:
    ours = load_tree(db)
    for it in corrections(db):
        id, home, _ = counterparts[it.category or 0]
        is_lost = it.category and not home
        filed = f"{it.url} was filed {_place(theirs, it.category)}"
        if it.is_corrected:
            if it.our_category != home or is_lost:
                overruled(f"{filed}, but stays filed {_place(ours, it.our_category)}.")
            continue
        if it.category and not id:
            outcome = f"is now {_place(ours, home)}" if home else "is left to the model"
            overruled(f"{filed}, which stays removed, and {outcome}.")
        if not is_lost:
            log_filing(db, it.page_id, home)
            correct(db, it.page_id, home, teaches=it.teaches)


def prefer_chosen(db: Database, overruled: Callable[[str], None]) -> None:
    """Of two copies, the one that the user filed speaks for both."""
    store.point_to_originals(db)
    heirs: dict[int, int] = {}
    for id, original, url in store.hidden_choices(db):
        if give_way(db, original, id):
            store.mark_duplicate(db, id, None)
            heirs[original] = id
        elif standing(db, id) != standing(db, heirs.get(original, original)):
            other = page_as_stored(db, heirs.get(original, original)).url
            overruled(f"{url} is not listed where it was filed, since it is a copy of {other}.")
    if heirs:
        store.pass_fingerprints(db, heirs)
        store.point_to_originals(db)


def _place(tree: CategoryTree, id: int | None) -> str:
    return f"in {tree.path(id)!r}" if id else "as off topic"
