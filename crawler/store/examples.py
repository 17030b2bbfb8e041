"""The examples that models learn from."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from itertools import groupby

from classifier.page import EXTRACTED, Example, Page, Section
from classifier.relevance.labels import Labels
from classifier.tree import CategoryTree
from crawler.store.database import Database
from crawler.store.pages import load_pages
from crawler.store.seeds import presumed_examples

PageLoader = Callable[[Database, Iterable[int]], dict[int, Page]]


def load_examples(db: Database, load: PageLoader = load_pages) -> list[Example]:
    """Every example that has a category."""
    fetched = _fetched(db, load, "category_id and (origin = 'correction' or not is_corrected)")
    return [*fetched, *_presumed(db, load), *_trained_examples(db)]


def load_labels(db: Database, tree: CategoryTree, load: PageLoader = load_pages) -> Labels:
    """What the user has said, and nothing that growth has added. A correction overrules a seed."""
    seeds = _fetched(db, load, "origin = 'seed' and category_id and not is_corrected")
    answers = _fetched(db, load, "origin = 'correction'")
    return Labels(tree, [*seeds, *_trained_examples(db)], answers, _presumed(db, load))


def _fetched(db: Database, load: PageLoader, condition: str) -> list[Example]:
    rows = db.execute(
        f"""select page_id, group_concat(distinct category_id) from (
            select *, page_id in (select page_id from examples where origin = 'correction') as is_corrected
            from examples where page_id
        ) where {condition} group by page_id order by min(id)"""
    ).fetchall()
    pages = load(db, (id for id, _ in rows))
    return [Example(pages[id], _ids(categories)) for id, categories in rows]


def _presumed(db: Database, load: PageLoader) -> list[Example]:
    categories = dict(presumed_examples(db))
    return [Example(page, (categories[id],)) for id, page in load(db, categories).items()]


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


def _ids(joined: str | None) -> tuple[int, ...]:
    return tuple(sorted(map(int, joined.split(",")))) if joined else ()


def _pack(page: Page) -> str:
    sections = {section: text for section in EXTRACTED if (text := page.sections[section])}
    return json.dumps(sections, ensure_ascii=False).encode(errors="replace").decode()


def _unpack(url: str, sections: str) -> Page:
    return Page.build(url, {Section(name): text for name, text in json.loads(sections).items()})
