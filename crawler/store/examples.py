"""The examples that models learn from."""

import json
from collections.abc import Iterable

from classifier.page import EXTRACTED, Example, Page, Section
from crawler.store.database import Database
from crawler.store.pages import load_pages


def load_examples(db: Database, *, with_grown: bool = True) -> list[Example]:
    """Every example that has a category. A correction overrules whatever else its page was an example of."""
    fetched = db.execute(
        """select page_id, group_concat(distinct category_id) from examples
        where page_id and category_id and (? or origin != 'grown') and (
            origin = 'correction'
            or page_id not in (select page_id from examples where origin = 'correction')
        ) group by page_id order by min(id)""",
        [with_grown],
    ).fetchall()
    pages = load_pages(db, (id for id, _ in fetched))
    trained = db.execute(
        """select url, sections, group_concat(distinct category_id) from examples
        where origin = 'trained' and category_id group by url, sections order by min(id)"""
    )
    return [
        *(Example(pages[id], _ids(categories)) for id, categories in fetched),
        *(Example(_unpack(url, sections), _ids(categories)) for url, sections, categories in trained),
    ]


def load_counterexamples(db: Database) -> list[Page]:
    """The pages that the user filed as off topic."""
    rows = db.execute("select page_id from examples where origin = 'correction' and category_id is null")
    return list(load_pages(db, [id for (id,) in rows]).values())


def add_trained_examples(db: Database, examples: Iterable[Example]) -> None:
    """Keep examples that were not crawled. Those already there are not added again."""
    db.conn.executemany(
        "insert into examples (category_id, origin, url, sections) values (?, 'trained', ?, ?)",
        ((id, example.page.url, _pack(example.page)) for example in examples for id in example.categories),
    )
    db.execute(
        """delete from examples where origin = 'trained' and id not in (
            select min(id) from examples where origin = 'trained' group by category_id, url, sections
        )"""
    )


def _ids(joined: str) -> tuple[int, ...]:
    return tuple(sorted(map(int, joined.split(","))))


def _pack(page: Page) -> str:
    sections = {section: text for section in EXTRACTED if (text := page.sections[section])}
    return json.dumps(sections, ensure_ascii=False).encode(errors="replace").decode()


def _unpack(url: str, sections: str) -> Page:
    return Page.build(url, {Section(name): text for name, text in json.loads(sections).items()})
