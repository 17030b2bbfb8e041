"""More about each entry, the markup that a corpus is made from, and a search index of stems."""

from sqlite_utils import Database

_NOTE_LISTING = """when new.listed_at is null and new.category_id is not null and new.excluded is null
begin update pages set listed_at = strftime('%Y-%m-%dT%H:%M:%SZ') where id = new.id; end"""

STATEMENTS = [
    "alter table pages add column site_name text not null default ''",
    "alter table pages add column author text not null default ''",
    "alter table pages add column published text /* the date that the page gives */",
    "alter table pages add column listed_at text /* UTC, when it was first listed */",
    "alter table pages add column reworded integer not null default 0 /* 1: title and description stay */",
    "update pages set listed_at = fetched_at where category_id is not null and excluded is null",
    f"create trigger listed_at_once after insert on pages {_NOTE_LISTING}",
    f"create trigger listed_later after update of category_id, excluded on pages {_NOTE_LISTING}",
    """create table markup ( -- of the pages that are listed, or may yet be
    page_id integer primary key references pages (id),
    html blob not null -- UTF-8, compressed with Zstandard
)""",
    "drop view directory",
    """create view directory as
select pages.url, pages.title, categories.path as category, pages.confidence,
    pages.description, pages.host, pages.relevance, pages.id as page_id, pages.category_id,
    pages.site_name, pages.author, pages.published, pages.listed_at
from pages join categories on categories.id = pages.category_id
where pages.excluded is null""",
    "drop table search",
    "delete from searchable",
    """create virtual table search using fts5 (title, about, body, content = '', tokenize = "ascii")""",
    """create trigger searchable_reworded after update of title, description on pages
when (new.title, new.description) != (old.title, old.description)
begin delete from searchable where page_id = new.id; end""",
]


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
