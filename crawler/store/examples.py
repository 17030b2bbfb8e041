"""The examples that models learn from."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import groupby

from classifier.page import EXTRACTED, Example, Page, Section
from classifier.relevance.labels import Labels
from classifier.tree import CategoryTree
from crawler.store.database import Database
from crawler.store.pages import PageLoader, load_pages
from crawler.store.seeds import presumed_examples


def load_examples(
    db: Database, tree: CategoryTree, load: PageLoader = load_pages
) -> tuple[list[Example], Labels]:
    """Every example that has a category; and what the user has said, in which growth alone has no part."""
    rows = db.execute(
        """select page_id, origin, category_id from examples where page_id and teaches and (
            origin = 'correction' or page_id not in (select page_id from examples where origin = 'correction')
        ) order by id"""
    ).fetchall()
    behind = dict(presumed_examples(db))
    pages, trained = load(db, [*(row[0] for row in rows), *behind]), list(_trained_examples(db))

    def of(wanted: Iterable[tuple[int, str, int | None]]) -> list[Example]:
        categories = defaultdict[int, list[int]](list)
        for page, _, category in wanted:
            categories[page] += [category] if category else []
        return [Example(pages[page], tuple(sorted(set(ids)))) for page, ids in categories.items()]

    presumed = [Example(pages[page], (category,)) for page, category in behind.items()]
    placed = _placed_by_user(db, tree)
    given = of(row for row in rows if row[1] == "seed" or (row[1] == "grown" and row[2] in placed))
    labels = Labels(tree, [*given, *trained], of(row for row in rows if row[1] == "correction"), presumed)
    return [*of(row for row in rows if row[2]), *presumed, *trained], labels


def _placed_by_user(db: Database, tree: CategoryTree) -> set[int]:
    """Where a grown example speaks for the user, who moved its category there or merged it into that one."""
    heirs = db.execute("select target_id from edits where action = 'merge'")
    moved = db.execute("select category_id from edits where action = 'move'")
    grown = (id for (id,) in moved if id in tree and tree[id].origin == "grown")
    return {*(id for (id,) in heirs), *(below for id in grown for below in tree.subtree(id))}


def _trained_examples(db: Database) -> Iterator[Example]:
    """The rows of one example are neighbours, so no sort has to carry their text."""
    rows = db.execute(
        "select url, sections, category_id from examples where origin = 'trained' and category_id order by id"
    )
    for (url, sections), group in groupby(rows, key=lambda row: row[:2]):
        yield Example(_unpack(url, sections), tuple(sorted({row[2] for row in group})))


def add_trained_examples(db: Database, examples: Iterable[Example]) -> None:
    """Keep examples that were not crawled. A page that is already there takes its new categories instead."""
    earlier = defaultdict(list)
    for id, url, sections in db.execute("select id, url, sections from examples where origin = 'trained'"):
        earlier[_digest(url, sections)].append((id,))
    for example in examples:
        url, sections = example.page.url, _pack(example.page)
        db.conn.executemany("delete from examples where id = ?", earlier.pop(_digest(url, sections), ()))
        db.conn.executemany(
            "insert into examples (category_id, origin, url, sections) values (?, 'trained', ?, ?)",
            [(id, url, sections) for id in example.categories],
        )


def count_examples(db: Database) -> int:
    """Pages that are examples, however many categories each has."""
    rows = db.execute("select page_id, url, sections from examples where category_id order by page_id, id")
    return sum(1 for _ in groupby(rows))


def forget_trained_examples(db: Database) -> None:
    db.execute("delete from examples where origin = 'trained'")


def _digest(url: str, sections: str) -> bytes:
    return sha256(f"{url}\n{sections}".encode()).digest()


def _pack(page: Page) -> str:
    sections = {section: text for section in EXTRACTED if (text := page.sections[section])}
    return json.dumps(sections, ensure_ascii=False).encode(errors="replace").decode()


def _unpack(url: str, sections: str) -> Page:
    return Page.build(url, {Section(name): text for name, text in json.loads(sections).items()})
