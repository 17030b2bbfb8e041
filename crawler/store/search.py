"""The full-text index. The server fills it from the stored text, so that a crawl does not pay for it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from crawler.items import PART
from crawler.store.database import Database, transaction

MAX_CHARACTERS = 100_000  # of a body; more would find words deep in a book, and hold the write lock longer
MAX_RANKED = 1_000  # matches that are compared, twice over; more ranks vague searches better, but slower

_MATCHES = """select page_id, bm25(search, 8, 3, 1), pages.title from search
    cross join searchable on searchable.id = search.rowid cross join pages on pages.id = page_id
    where search match ? and excluded is null and category_id is not null limit ?"""


class Text(NamedTuple):
    title: str
    about: str
    body: str


def unindexed_ids(db: Database) -> list[int]:
    sql = """select id from pages indexed by pages_category where excluded is null and category_id is not null
        and id not in (select page_id from searchable) order by id"""
    return [id for (id,) in db.execute(sql)]


def page_text(db: Database, page_id: int) -> Text:
    """That of a site's entry ends with the start of each of its pages."""
    sql = """select pages.title,
        printf('%s %s %s %s %s', pages.description, keywords, headings, host, site_name),
        substr(ifnull(body, '') || ifnull((
            select group_concat(char(10) || part.title || char(10) || substr(text.body, 1, :most / 20), '')
            from pages part join sections text on text.page_id = part.id
            where part.site = pages.site and part.excluded = :part
        ), ''), 1, :most) from pages left join sections on page_id = id where id = :id"""
    return Text(*db.execute(sql, {"most": MAX_CHARACTERS, "part": PART, "id": page_id}).fetchone())


def add_to_index(db: Database, pages: Mapping[int, tuple[Text, Text]]) -> None:
    """Index pages, each given as its text and that text's words. One that has changed since is left out."""
    with transaction(db):
        for page_id, (text, words) in pages.items():
            if page_text(db, page_id) == text:
                added = db.execute("insert or ignore into searchable (page_id) values (?)", [page_id])
                if added.rowcount:
                    sql = "insert into search (rowid, title, about, body) values (?, ?, ?, ?)"
                    db.execute(sql, [added.lastrowid, *words])


def matching_titles(db: Database, terms: Sequence[str]) -> tuple[dict[int, str], bool]:
    """Listed pages that have all these terms, best first, and whether there may be more than were ranked."""
    if not terms:
        return {}, False
    query = " ".join('"{}"'.format(term.replace('"', '""')) for term in terms)
    rows = db.execute(_MATCHES, [query, MAX_RANKED]).fetchall()
    if capped := len(rows) == MAX_RANKED:
        # The best matches may lie beyond the cut, and those have the words in their title.
        rows += db.execute(_MATCHES, [f"title : ({query})", MAX_RANKED])
        rows += db.execute(_MATCHES, [f"title : ^{query.split()[0]} AND title : ({query})", MAX_RANKED])
    return {id: title for id, _, title in sorted(rows, key=lambda row: row[1])}, capped
