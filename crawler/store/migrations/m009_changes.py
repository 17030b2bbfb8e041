"""What each run and edit changed, how to take an edit back, and groups of pages that await review."""

from sqlite_utils import Database

_PLACE = "iif({0}.excluded is null, {0}.category_id, null)".format
_PATH = "(select path from categories where id = {})".format

STATEMENTS = [
    """create table changes ( -- runs and edits, oldest first
    id integer primary key autoincrement,
    made_at text not null, -- UTC
    kind text not null, -- run, edit or undo
    summary text not null,
    undone integer not null default 0,
    new_categories text not null default '[]', -- JSON: their paths
    lost_categories text not null default '[]',
    added integer not null default 0, -- pages
    moved integer not null default 0,
    dropped integer not null default 0
)""",
    """create table moves ( -- pages that came into the directory, left it or changed their category
    change_id integer not null references changes (id),
    page_id integer not null references pages (id),
    source text, -- the category's path then; null if the page was not listed
    target text,
    primary key (change_id, page_id)
) without rowid""",
    """create table unreported ( -- the steps of moves that no change accounts for yet
    id integer primary key,
    page_id integer not null,
    source_id integer,
    source text,
    target_id integer,
    target text
)""",
    f"""create trigger page_came after insert on pages when {_PLACE("new")} is not null
begin
    insert into unreported (page_id, target_id, target)
    values (new.id, new.category_id, {_PATH("new.category_id")});
end""",
    f"""create trigger page_moved after update of category_id, excluded on pages
when {_PLACE("old")} is not {_PLACE("new")}
begin
    insert into unreported (page_id, source_id, source, target_id, target)
    values (new.id, {_PLACE("old")}, {_PATH(_PLACE("old"))}, {_PLACE("new")}, {_PATH(_PLACE("new"))});
end""",
    """create table journal ( -- the rows that an edit wrote, until it is undone
    id integer primary key,
    change_id integer not null references changes (id),
    table_name text not null,
    before text, -- JSON; null for a new row
    after text -- null for a deleted one
)""",
    "create index journal_change on journal (change_id)",
    """create table suggestions ( -- groups of pages that fit no category
    id integer primary key autoincrement,
    name text not null,
    evidence text not null, -- JSON, as for a grown category
    declined integer not null default 0
)""",
    """create table suggested ( -- their pages, which are not listed until the user decides
    suggestion_id integer not null references suggestions (id),
    place integer not null, -- 0 for the most typical
    page_id integer primary key references pages (id)
)""",
    # The journal knows rows by their ids, so those must never be used again.
    "alter table examples rename to old_examples",
    """create table examples (
    id integer primary key autoincrement,
    category_id integer references categories (id), -- null: the user filed it as off topic
    origin text not null check (origin in ('seed', 'trained', 'correction', 'grown')),
    page_id integer references pages (id), -- null for a trained example, which has the next two instead
    url text,
    sections text, -- JSON
    teaches integer not null default 1 -- 0 for most of the pages that were filed all at once
)""",
    "insert into examples (id, category_id, origin, page_id, url, sections) select * from old_examples",
    "drop table old_examples",
    "create index examples_page on examples (page_id)",
    "alter table seeds rename to old_seeds",
    """create table seeds (
    id integer primary key autoincrement,
    url_id integer not null references frontier (id),
    category_id integer references categories (id),
    -- A presumed example was found behind a front or section page. It teaches, but is judged like any page.
    role text not null check (role in ('example', 'presumed', 'off topic', 'start')),
    named integer not null default 0 -- 1 if the user gave it, 0 if their sitemap, feed or front page did
)""",
    "insert into seeds select * from old_seeds",
    "drop table old_seeds",
    "create unique index seeds_once on seeds (url_id, ifnull(category_id, 0))",
    "insert into settings select 'surveyed', value from settings where name = 'finished'",
]


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
