"""What growth must remember of the user's edits."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.execute(
        """create table declined ( -- the pages of categories that the user removed or merged away
    category_id integer not null, -- the id that the category had
    page_id integer not null references pages (id),
    primary key (category_id, page_id)
) without rowid"""
    )
