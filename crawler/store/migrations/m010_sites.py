"""Sites as entries, and the hosts whose pages are built in the browser."""

from sqlite_utils import Database

STATEMENTS = [
    """create table sites ( -- in a directory of sites, those that are being sampled or have been
    name text primary key, -- its registered domain
    front_id integer not null references frontier (id), -- the address of its front page
    page_id integer unique references pages (id), -- the page that this led to, which is the site's entry
    score real not null default 0 -- how broadly it covers the subject, from 0 to 1
)""",
    "alter table pages add column site text /* in a directory of sites, the name of its own */",
    "create index pages_site on pages (site, relevance desc) where site is not null",
    "create table shells (page_id integer primary key references pages (id)) /* read without a browser */",
    "insert into shells select id from pages where excluded = 'needs JavaScript'",
    "create table rendered (host text primary key) without rowid /* whose pages needed a browser */",
]


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
