"""What browsing, searching, reviewing and refreshing need."""

from sqlite_utils import Database

STATEMENTS = [
    # Holds all that a category's order and the review queue ask for, so neither reads the pages.
    """create index pages_quality on pages (
    category_id, confidence * ifnull(relevance, 1) desc, host, confidence, relevance, pinned
) where excluded is null""",
    """create virtual table search using fts5 (
    title, about, body, content = '',
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"
)""",
    """create table searchable ( -- the pages whose present text is in `search`; the server adds them
    id integer primary key autoincrement, -- the rowid there; never reused, so old text matches no page
    page_id integer not null unique references pages (id)
)""",
    """create trigger searchable_updated after update on sections
begin delete from searchable where page_id = new.page_id; end""",
    """create trigger searchable_replaced after insert on sections
begin delete from searchable where page_id = new.page_id; end""",
    """create table approved ( -- grown categories that the user has reviewed and kept
    category_id integer primary key
)""",
    """create table failures ( -- pages that the latest refreshes could not get
    page_id integer primary key references pages (id),
    count integer not null, -- in a row
    reason text not null, -- the latest
    since text not null -- UTC
)""",
]


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
