"""Seeds in the database, and how they become examples once fetched."""

from classifier.extract.listings import is_front_page
from crawler.items import HELD, PART
from crawler.store.database import Database
from crawler.store.frontier import with_hops
from crawler.store.suggestions import release_page

EXAMPLE, PRESUMED, OFF_TOPIC, START = "example", "presumed", "off topic", "start"
UNNAMED = ""  # the given path of the one category that bare URLs make

# Each seed with every URL that it leads through.
_HOPS = with_hops("select id, url_id from seeds")
_CATEGORY = "ifnull(seeds.category_id, (select category_id from given_paths where path = ''))"


def add_seed(db: Database, url_id: int, category: int | None, role: str, *, named: bool) -> bool:
    """Whether it is news. What the user names takes the place of what was only found or started from."""
    return bool(
        db.execute(
            """insert into seeds (url_id, category_id, role, named) values (?, ?, ?, ?)
            on conflict do update set named = 1, role = excluded.role
            where excluded.named and (not named or role != excluded.role and excluded.role = 'off topic')""",
            [url_id, category, role, named],
        ).rowcount
    )


def count_named(db: Database, category: int | None) -> tuple[int, int]:
    """How many examples the user gave for this category, and for all."""
    sql = "select total(category_id is ?), count(*) from seeds where named and role = 'example'"
    own, everything = db.execute(sql, [category]).fetchone()
    return int(own), everything


def seed_hops(db: Database) -> list[int]:
    """The URLs of the seeds, and those that they redirect through."""
    return [id for (id,) in db.execute(f"{_HOPS} select distinct id from hops")]


def seeds_leading_to(db: Database, id: int) -> list[tuple[int | None, str]]:
    sql = f"{_HOPS} select category_id, role from hops join seeds on seeds.id = start where hops.id = ?"
    return db.execute(sql, [id]).fetchall()


def named_hosts(db: Database) -> list[str]:
    """The hosts of the seeds that the user typed, not of those that a sitemap gave."""
    sql = "select distinct host from seeds join frontier on frontier.id = url_id where named"
    return [host for (host,) in db.execute(sql)]


def has_unnamed_category(db: Database) -> bool:
    return bool(db.table("given_paths").count_where("path = ?", [UNNAMED]))


def unnamed_category(db: Database) -> int | None:
    """The category of bare URLs, unless the user has named it since."""
    sql = """select category_id from given_paths where path = ?
        and category_id not in (select category_id from edits where action = 'rename' and category_id)"""
    return next((id for (id,) in db.execute(sql, [UNNAMED])), None)


def set_unnamed_category(db: Database, id: int) -> None:
    db.table("given_paths").insert({"path": UNNAMED, "category_id": id})


def new_examples(db: Database) -> list[tuple[int, int | None]]:
    """Fetched seeds, as page and category, that are not yet examples and that the user has not corrected."""
    return db.execute(
        f"""{_HOPS}, due (start, page_id, category_id) as (
            select start, pages.id, {_CATEGORY}
            from hops join seeds on seeds.id = start join pages on pages.id = hops.id
            where role = 'example'
                and ifnull(excluded, '')
                    in ('', 'noindex', 'duplicate', 'index page', 'another language', '{HELD}', '{PART}')
        ) select page_id, category_id from due where not exists (
            select 1 from examples where examples.page_id = due.page_id and (
                origin = 'correction' or origin = 'seed' and examples.category_id = due.category_id
            )
        ) order by start"""
    ).fetchall()


def new_off_topic_examples(db: Database) -> list[int]:
    sql = f"""{_HOPS} select distinct pages.id
        from hops join seeds on seeds.id = start join pages on pages.id = hops.id
        where role = 'off topic'
            and pages.id not in (select page_id from examples where origin = 'correction')"""
    return [id for (id,) in db.execute(sql)]


def presumed_examples(db: Database, *, unnamed: bool = False) -> list[tuple[int, int]]:
    """The pages behind front and section pages, with their categories; or those that have none yet."""
    return db.execute(
        f"""{_HOPS} select pages.id, {_CATEGORY} as category
        from hops join seeds on seeds.id = start join pages on pages.id = hops.id
        where role = 'presumed' and ifnull(excluded, '{PART}') = '{PART}' and not pinned
            and (category is null) = ?
        order by start""",
        [unnamed],
    ).fetchall()


def add_example(db: Database, page_id: int, category: int) -> None:
    """A site's front page is listed as the user's own choice. A section's page only stands for others."""
    db.execute(
        "insert into examples (category_id, origin, page_id) values (?, 'seed', ?)", [category, page_id]
    )
    release_page(db, page_id)
    (url,) = db.execute("select url from pages where id = ?", [page_id]).fetchone()
    db.execute(
        """update pages set category_id = ?, confidence = 1, relevance = 1, pinned = 1,
            excluded = iif(?, nullif(excluded, 'index page'), excluded) where id = ?""",
        [category, is_front_page(url), page_id],
    )


def seeds_fetched(db: Database) -> tuple[int, int]:
    """How many seeds gave a page, and how many there are."""
    fetched = db.execute(f"{_HOPS} select count(distinct start) from hops join pages using (id)").fetchone()[
        0
    ]
    return fetched, db.execute("select count(*) from seeds").fetchone()[0]


def failed_seeds(db: Database) -> dict[str, str]:
    """The seeds that gave no page worth learning from, and why."""
    rows = db.execute(
        f"""{_HOPS} select distinct first.url, coalesce(pages.excluded, last.reason, 'not fetched yet')
        from hops join seeds on seeds.id = start
            join frontier first on first.id = url_id
            join frontier last on last.id = hops.id
            left join pages on pages.id = last.id
        where last.target_id is null and role != 'presumed' and (
            last.state != 'done' or role = 'example'
                and pages.excluded not in ('duplicate', 'index page', 'another language', '{PART}')
        ) order by start"""
    )
    return dict(rows)


def categories_without_examples(db: Database) -> list[str]:
    """Those that were given seeds, none of which came to anything."""
    sql = """select path from categories where id in (select category_id from seeds)
        and id not in (select category_id from examples where category_id) order by path"""
    return [path for (path,) in db.execute(sql)]
