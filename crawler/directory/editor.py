"""The half of `crawler.Directory` that edits. Every edit is one change, which `undo` can take back."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from classifier.errors import InputError
from classifier.tree import ROOT, split_path
from crawler.directory import edits, suggestions
from crawler.directory.undoing import recorded, undo_latest
from crawler.messages import counted
from crawler.store import journal, state
from crawler.store.categories import load_tree
from crawler.store.changes import Change, Draft, load_change
from crawler.store.curation import exclusion, fileable_urls
from crawler.store.database import Database, open_database, snapshot, transaction
from crawler.store.entries import load_entries
from crawler.store.provenance import load_outcome, page_id
from crawler.store.sites import entry_of, hide_parts
from crawler.urls import matcher, spellings, typed_patterns, typed_url, url_key

File = str | PathLike[str]


class Editor:
    """Each edit of a category returns the path that it, or its heir, then has."""

    def __init__(
        self, path: File = "directory.db", on_change: Callable[[Change], object] = lambda change: None
    ) -> None:
        self.path = Path(path).expanduser()
        self._on_change = on_change

    def add_category(self, path: str, description: str = "") -> str:
        """Add a category with any missing parents, or describe one that exists."""
        with self._editing() as (db, change):
            before, id = load_tree(db), edits.add_category(db, path, description)
            change.summary = f"{'Described' if id in before else 'Added'} {_path(db, id)}"
            return _path(db, id)

    def describe_category(self, category: str | int, description: str) -> str:
        with self._editing() as (db, change):
            edits.describe_category(db, id := find_category(db, category), description)
            change.summary = f"Described {_path(db, id)}"
            return _path(db, id)

    def rename_category(self, category: str | int, name: str) -> str:
        with self._editing() as (db, change):
            old = _path(db, id := find_category(db, category))
            edits.rename_category(db, id, name)
            change.summary = f"Renamed {old} to {_path(db, id)}"
            return _path(db, id)

    def move_category(self, category: str | int, parent: str | int | None) -> str:
        """Move it and all below it; None or "/" is the top."""
        with self._editing() as (db, change):
            old = _path(db, id := find_category(db, category))
            edits.move_category(db, id, _parent(db, parent))
            change.summary = f"Moved {old} to {_path(db, id)}"
            return _path(db, id)

    def merge_category(self, category: str | int, target: str | int) -> str:
        with self._editing() as (db, change):
            id, heir = find_category(db, category), find_category(db, target)
            change.summary = f"Merged {_path(db, id)} into {_path(db, heir)}"
            edits.merge_categories(db, id, heir)
            return _path(db, heir)

    def remove_category(self, category: str | int, *, off_topic: bool = False) -> str:
        """Its pages and children go to its parent, whose path is empty for a top category.

        With `off_topic` its children are removed too, and all their pages are filed as off topic.
        """
        with self._editing() as (db, change):
            parent = load_tree(db)[id := find_category(db, category)].parent
            change.summary = f"Removed {_path(db, id)}" + " as off topic" * off_topic
            (edits.reject_category if off_topic else edits.remove_category)(db, id)
            return _path(db, parent)

    def keep_category(self, category: str | int) -> str:
        """Approve a grown category."""
        with self._editing() as (db, change):
            edits.keep_category(db, id := find_category(db, category))
            change.summary = f"Kept {_path(db, id)}"
            return _path(db, id)

    def accept_suggestion(
        self, suggestion: str | int, parent: str | int | None = None, name: str = ""
    ) -> str:
        """Make a category of a suggestion, given by its name or id."""
        with self._editing() as (db, change):
            id = suggestions.accept(db, suggestions.find(db, suggestion), _parent(db, parent), name)
            change.summary = f"Accepted {_path(db, id)}"
            return _path(db, id)

    def decline_suggestion(self, suggestion: str | int, *, off_topic: bool = False) -> None:
        """List its pages in the categories that there are, or file them as off topic."""
        with self._editing() as (db, change):
            found = suggestions.find(db, suggestion)
            suggestions.decline(db, found, off_topic=off_topic)
            change.summary = f"Declined {found.name}" + " as off topic" * off_topic

    def set_title(self, title: str, category: str = "") -> None:
        """Name the directory, or the site that one branch of it is published as."""
        with self._editing() as (db, change):
            branch, title = find_category(db, category) if category else ROOT, " ".join(title.split())
            state.TITLES.set(db, state.TITLES.get(db) | {str(branch): title})
            change.summary = f"Named {_path(db, branch) or 'the directory'} “{title}”"

    def file(self, page: str | int, category: str | int | None) -> str | None:
        """File a fetched page, by URL or id, or with None call it off topic. It becomes an example.

        Returns why the page is not listed all the same, such as "duplicate", if that is so.
        """
        return self.file_many([page], category)[0]

    def file_many(self, pages: Iterable[str | int], category: str | int | None) -> list[str | None]:
        """The same for many pages, as one edit. A few of them become examples."""
        with self._editing() as (db, change):
            if not (ids := list(dict.fromkeys(find_page(db, page) for page in pages))):
                raise InputError("Choose at least one page.")
            home = None if category is None else find_category(db, category)
            edits.file_pages(db, ids, home)
            hide_parts(db)
            what = _named(db, ids[0]) if len(ids) == 1 else counted(len(ids), "page")
            change.summary = f"Filed {what} {f'in {_path(db, home)}' if home else 'as off topic'}"
            return [exclusion(db, id) for id in ids]

    def matching(self, patterns: str) -> dict[int, str]:
        """By id, the URLs of the pages that match shell-style patterns. Junk and copies are left out."""
        if not (wanted := matcher(typed_patterns(patterns))):
            raise InputError("Give a pattern, such as */blog/*.")
        with self._reading() as db:
            return {id: url for id, url in fileable_urls(db) if wanted.match(url)}

    def edit_entry(self, page: str | int, *, title: str | None = None, summary: str | None = None) -> None:
        """Put an entry in your own words. No crawl or refresh then changes its title or its summary."""
        if title is None and summary is None:
            raise InputError("Give a title, a summary or both.")
        with self._editing() as (db, change):
            edits.reword_page(db, id := find_page(db, page), title, summary)
            change.summary = f"Reworded {_named(db, id)}"

    def undo(self, back_to: int | None = None) -> list[Change]:
        """Take back the latest edit that still stands, or all from the change with this id on."""
        with open_database(self.path) as db, transaction(db):
            if back_to is not None and not ((edit := load_change(db, back_to)) and edit.can_undo):
                raise InputError(
                    f"Change {back_to} is no edit that can be undone. It may have been undone already."
                )
            done = [undo_latest(db)]
            while back_to and (journal.latest_edit(db) or 0) >= back_to:
                done.append(undo_latest(db))
        self._announce(done)
        return done

    @contextmanager
    def _reading(self) -> Iterator[Database]:
        with open_database(self.path) as db, snapshot(db):
            yield db

    @contextmanager
    def _editing(self) -> Iterator[tuple[Database, Draft]]:
        saved: list[Change] = []
        with open_database(self.path) as db, recorded(db, saved) as change:
            yield db, change
        self._announce(saved)

    def _announce(self, changes: Iterable[Change]) -> None:
        for change in changes:
            self._on_change(change)


def find_category(db: Database, category: str | int) -> int:
    tree = load_tree(db)
    if isinstance(category, str):
        return tree.find(category)
    if category not in tree:
        raise InputError("That category is gone. It may have been merged or removed.")
    return category


def find_page(db: Database, page: str | int) -> int:
    if isinstance(page, int):
        if not (abs(page) < 2**63 and load_outcome(db, page)):
            raise InputError(f"There is no page with the id {page}.")
        return page
    for url in spellings(page):
        if id := page_id(db, url_key(url)):
            return entry_of(db, id) or id  # in a directory of sites, a page stands for its site
    raise InputError(
        f"No page from {typed_url(page)} is stored. `webgrove explain` says why; a seed is always fetched."
    )


def _parent(db: Database, parent: str | int | None) -> int:
    is_top = not parent or (isinstance(parent, str) and not split_path(parent))
    return ROOT if is_top else find_category(db, parent or ROOT)


def _path(db: Database, id: int) -> str:
    return load_tree(db).path(id)


def _named(db: Database, page: int) -> str:
    (entry,) = load_entries(db, [page])
    return f"“{entry.title[:100]}”"
