"""What growth must remember between one look at the directory and the next."""

from sqlite_utils import Database

STATEMENTS = [
    """create table declined ( -- the pages of categories that the user removed or merged away
    category_id integer not null, -- the id that the category had
    page_id integer not null references pages (id),
    primary key (category_id, page_id)
) without rowid""",
    """create table provisional ( -- grown categories that the crawl may still rename or withdraw
    category_id integer primary key references categories (id)
)""",
]


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
