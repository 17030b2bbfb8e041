"""Combining crawls of one tree into one directory."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from classifier.errors import InputError
from crawler.directory.merging.pages import copy_corrections, deduplicate, prefer_chosen
from crawler.directory.merging.settings import merge_settings
from crawler.directory.merging.trees import clear_unreviewed, merge_tree
from crawler.frontier.scope import Scope
from crawler.models.schedule import last_pass
from crawler.models.trainer import Trainer
from crawler.store.changes import Draft
from crawler.store.database import Database, transaction
from crawler.store.frontier import recount
from crawler.store.journal import forget_all
from crawler.store.merging import examples, urls
from crawler.store.merging.files import attached, drafting, open_source
from crawler.store.merging.outline import hallmarks, load_outline
from crawler.store.merging.pages import copy_pages, count_duplicates
from crawler.store.seeds import named_hosts
from crawler.store.state import ENTRIES, GROWN, HOSTS, outdate_models
from crawler.store.suggestions import release_all

logger = logging.getLogger(__name__)

_NO_SITES = "{} is a directory of sites, and only those of pages can be merged. Use its export as seeds."


@dataclass(slots=True)
class Contribution:
    """What one source came to."""

    source: str
    changed: bool = False  # whether it had anything that the target lacked
    pages: int = 0  # that were new
    duplicates: int = 0  # how many more pages count as copies
    conflicts: list[str] = field(default_factory=list)


def merge(sources: Sequence[Path], target: Path, eagerness: float = 1.0) -> list[Contribution]:
    """Add the sources to the target, all or nothing. Where edits conflict, the earlier file wins."""
    sources = _distinct(sources, target)
    marks = {}
    for path in sources:
        with open_source(path) as source:
            if ENTRIES.get(source) == "sites":
                raise InputError(_NO_SITES.format(path))
            marks[path] = hallmarks(source)
    with drafting(target) as db:
        if ENTRIES.get(db) == "sites":
            raise InputError(_NO_SITES.format(target))
        _check_related({target: hallmarks(db)} | marks)
        change = Draft(db, "run", f"Merged {', '.join(path.name for path in sources)}")
        contributions = [_add(db, path) for path in sources]
        if any(it.changed for it in contributions):
            _tidy_frontier(db)
            _learn(db, eagerness)
            forget_all(db)  # the tree may be another now, so no earlier edit can be undone
            change.save()
    return contributions


def _distinct(sources: Sequence[Path], target: Path) -> list[Path]:
    for path in sources:
        if path.exists() and target.exists() and path.samefile(target):
            raise InputError(
                f"{path} is both a source and the target. What --db holds is kept anyway: "
                "leave it out of the sources, or name another file with --db."
            )
    return list({path.resolve(): path for path in sources}.values())


def _check_related(marks: dict[Path, set[str | int]]) -> None:
    """Each file must share part of its tree with another, so that all hang together."""
    apart = [path for path in marks if marks[path]]
    if not apart:
        return
    first = apart.pop(0)
    known = set(marks[first])
    while joining := [path for path in apart if marks[path] & known]:
        known.update(*(marks[path] for path in joining))
        apart = [path for path in apart if path not in joining]
    if apart:
        raise InputError(
            f"{apart[0]} and {first} have no category in common, so they are not crawls of one tree. "
            "Nothing was merged."
        )


def _add(db: Database, path: Path) -> Contribution:
    logger.info("Reading %s…", path)
    added, changes, duplicates = Contribution(str(path)), db.conn.total_changes, count_duplicates(db)
    overruled = added.conflicts.append
    with attached(db, path):
        with open_source(path) as source:
            outline = load_outline(source)
            merge_settings(db, source, overruled)
        counterparts = merge_tree(db, outline, overruled)
        examples.map_categories(db, counterparts)
        urls.copy_urls(db)
        added.pages = copy_pages(db)
        deduplicate(db)
        examples.copy_seeds(db)
        copy_corrections(db, outline.tree, counterparts, overruled)
        examples.copy_examples(db)
        examples.copy_declined(db)
        prefer_chosen(db, overruled)
    added.changed, added.duplicates = db.conn.total_changes != changes, count_duplicates(db) - duplicates
    return added


def _tidy_frontier(db: Database) -> None:
    scope = Scope(HOSTS.get(db) or (), named_hosts(db))
    with transaction(db):
        urls.leave_team(db)
        urls.release(db, lambda url, host: not scope.refusal(url, host))
        urls.break_redirect_loops(db)
        recount(db)


def _learn(db: Database, eagerness: float) -> None:
    """Train, judge and grow as the end of one crawl of all these pages would."""
    if eagerness:
        clear_unreviewed(db)
    release_all(db)
    GROWN.set(db, None)
    outdate_models(db)
    logger.info("Training one model, and judging every page by it…")
    last_pass(Trainer(db), eagerness)
