"""Seeds that are off topic or that stand behind a front page, and a relevance model of another kind."""

from sqlite_utils import Database

STATEMENTS = [
    "alter table seeds rename to old_seeds",
    """create table seeds (
    id integer primary key,
    url_id integer not null references frontier (id),
    category_id integer references categories (id),
    -- A presumed example was found behind a front or section page. It teaches, but is judged like any page.
    role text not null check (role in ('example', 'presumed', 'off topic', 'start')),
    named integer not null default 0 -- 1 if the user gave it, 0 if their sitemap, feed or front page did
)""",
    "insert into seeds select * from old_seeds",
    "drop table old_seeds",
    "create unique index seeds_once on seeds (url_id, ifnull(category_id, 0))",
    # The old model goes, and one more edit has the next command fit a new one.
    "delete from models where name = 'topic'",
    "insert into settings select 'edits', 0 where 'edits' not in (select name from settings)",
    "update settings set value = value + 1 where name = 'edits'",
]


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
