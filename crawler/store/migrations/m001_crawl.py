"""The tree, the frontier, pages, examples and models. The comments show in `.schema` and Datasette."""

from sqlite_utils import Database

STATEMENTS = [
    """create table categories (
    id integer primary key autoincrement, -- never reused
    parent_id integer references categories (id), -- null at the top
    name text not null,
    path text not null unique, -- derived from the names
    description text not null default '',
    origin text not null check (origin in ('given', 'grown')),
    evidence text -- JSON: why a grown category was made
)""",
    """create table given_paths ( -- paths as seeds and examples spell them, which outlast renaming
    path text primary key, -- case-folded
    category_id integer references categories (id) -- null once the user has removed the category
)""",
    """create table frontier ( -- every URL that the crawl has heard of
    id integer primary key,
    key integer not null unique, -- a hash of the canonical form
    url text not null,
    host text not null,
    state text not null, -- waiting, deferred (to the next run), pruned, skipped, failed or done
    reason text, -- why it was not fetched, or gave no page
    score real not null default 0, -- from 0 to 1; seeds stand above
    parent_id integer references frontier (id), -- the best page that links here, or the redirect
    anchor text not null default '', -- the text of that link
    depth integer not null default 0, -- links from a seed
    redirects integer not null default 0, -- in a row, to get here
    target_id integer references frontier (id), -- where it redirects to
    attempts integer not null default 0,
    family text, -- the pattern of endless URLs that it may belong to
    evidence blob -- sums over the links to it, as 32-bit floats
)""",
    "create index frontier_queue on frontier (host, score desc) where state = 'waiting'",
    """create table tally ( -- the frontier's rows by state and reason, which would take seconds to count
    state text not null,
    reason text not null,
    count integer not null,
    primary key (state, reason)
) without rowid""",
    """create table outbox ( -- messages for other workers, until Redis has them
    id integer primary key,
    worker integer not null,
    message text not null -- JSON
)""",
    """create table seeds (
    id integer primary key,
    url_id integer not null references frontier (id),
    category_id integer references categories (id),
    role text not null check (role in ('example', 'start')),
    named integer not null default 0 -- 1 if the user gave it, 0 if their sitemap or feed did
)""",
    "create unique index seeds_once on seeds (url_id, ifnull(category_id, 0))",
    """create table links (
    source_id integer not null references frontier (id),
    target_id integer not null references frontier (id),
    anchor text not null,
    place integer not null, -- 0 prose, 1 list, 2 navigation
    primary key (source_id, target_id)
) without rowid""",
    """create table pages ( -- every page fetched and read
    id integer primary key references frontier (id),
    url text not null unique,
    host text not null,
    title text not null,
    description text not null, -- a sentence or two for the directory
    relevance real, -- from 0 to 1; on topic from 0.5
    category_id integer references categories (id), -- null if off topic
    confidence real,
    pinned integer not null default 0, -- 1 for an example or a correction, which no model refiles
    excluded text, -- why it is not listed whatever its topic, such as duplicate or noindex
    duplicate_of integer references pages (id),
    sequence integer not null unique, -- the order of fetching
    fetched_at text not null, -- UTC
    etag text,
    last_modified text
)""",
    "create index pages_category on pages (category_id, confidence desc) where excluded is null",
    """create table sections ( -- a page's text, one block a line
    page_id integer primary key references pages (id),
    title text not null,
    h1 text not null,
    headings text not null,
    description text not null,
    keywords text not null,
    emphasis text not null,
    body text not null,
    anchors text not null
)""",
    """create table fingerprints ( -- parts of each page's MinHash, for finding near-duplicates
    band integer not null,
    page_id integer not null references pages (id),
    primary key (band, page_id)
) without rowid""",
    """create table boilerplate ( -- hashes of the blocks that a host repeats
    host text not null,
    block integer not null,
    primary key (host, block)
) without rowid""",
    """create table examples (
    id integer primary key,
    category_id integer references categories (id), -- null: the user filed it as off topic
    origin text not null check (origin in ('seed', 'trained', 'correction', 'grown')),
    page_id integer references pages (id), -- null for a trained example, which has the next two instead
    url text,
    sections text -- JSON
)""",
    "create index examples_page on examples (page_id)",
    """create table models (
    name text primary key,
    data blob not null -- NumPy arrays and JSON
)""",
    """create table settings (
    name text primary key,
    value text not null -- JSON
)""",
    """create view directory as
select pages.url, pages.title, categories.path as category, pages.confidence,
    pages.description, pages.host, pages.relevance, pages.id as page_id, pages.category_id
from pages join categories on categories.id = pages.category_id
where pages.excluded is null""",
]


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
