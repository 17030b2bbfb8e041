"""The examples that models learn from."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from itertools import groupby

from classifier.page import EXTRACTED, Example, Page, Section
from crawler.store.database import Database
from crawler.store.pages import load_pages

PageLoader = Callable[[Database, Iterable[int]], dict[int, Page]]


def load_examples(db: Database, load: PageLoader = load_pages, *, with_grown: bool = True) -> list[Example]:
    """Every example that has a category. A correction overrules whatever else its page was an example of."""
    fetched = db.execute(
        """select page_id, group_concat(distinct category_id) from examples
        where page_id and category_id and (? or origin != 'grown') and (
            origin = 'correction'
            or page_id not in (select page_id from examples where origin = 'correction')
        ) group by page_id order by min(id)""",
        [with_grown],
    ).fetchall()
    pages = load(db, (id for id, _ in fetched))
    return [*(Example(pages[id], _ids(categories)) for id, categories in fetched), *_trained_examples(db)]


def _trained_examples(db: Database) -> Iterator[Example]:
    """The rows of one example are neighbours, so no sort has to carry their text."""
    rows = db.execute(
        "select url, sections, category_id from examples where origin = 'trained' and category_id order by id"
    )
    for (url, sections), group in groupby(rows, key=lambda row: row[:2]):
        yield Example(_unpack(url, sections), tuple(sorted({row[2] for row in group})))


def load_counterexamples(db: Database) -> list[Page]:
    """The pages that the user filed as off topic."""
    rows = db.execute("select page_id from examples where origin = 'correction' and category_id is null")
    return list(load_pages(db, [id for (id,) in rows]).values())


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


def _ids(joined: str) -> tuple[int, ...]:
    return tuple(sorted(map(int, joined.split(","))))


def _pack(page: Page) -> str:
    sections = {section: text for section in EXTRACTED if (text := page.sections[section])}
    return json.dumps(sections, ensure_ascii=False).encode(errors="replace").decode()


def _unpack(url: str, sections: str) -> Page:
    return Page.build(url, {Section(name): text for name, text in json.loads(sections).items()})
