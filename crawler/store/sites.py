"""Sites as entries. A site's front page is its entry, and its other pages are `PART` of it and not listed."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from crawler.items import PART, SAMPLE_SCORE
from crawler.store.database import Database
from crawler.store.frontier import with_hops

MOST_PARTS = 20  # that a site is judged by


class Standing(NamedTuple):
    front_id: int | None  # None if the site has not been worth sampling so far
    page_id: int | None  # None until its front page is in


def standing(db: Database, name: str) -> Standing:
    return Standing(
        *db.execute("select front_id, page_id from sites where name = ?", [name]).fetchone() or (None, None)
    )


def add_part(db: Database, page_id: int, name: str) -> None:
    db.execute(
        "update pages set site = ?, excluded = ifnull(excluded, ?) where id = ?", [name, PART, page_id]
    )


def add_site(db: Database, name: str, front_id: int) -> None:
    db.execute("insert into sites (name, front_id) values (?, ?)", [name, front_id])


def find_front_page(db: Database, name: str) -> int | None:
    """Make the page that a site's front address has led to its entry, if that page is in and is its own."""
    hops = with_hops("select name, front_id from sites where name = :name")
    row = db.execute(
        f"{hops} select id from hops join pages using (id) where site = :name", {"name": name}
    ).fetchone()
    if row:
        db.execute("update sites set page_id = ? where name = ?", [row[0], name])
    return row[0] if row else None


def show_entries(db: Database, harmless: Sequence[str]) -> None:
    """Let every site that can be judged be listed, and no page of it but its front page.

    As long as the site has other pages, that may be a copy of one, or be excluded for a `harmless` reason.
    """
    db.execute(
        """update pages as front set excluded = null, duplicate_of = null
        where id in (select page_id from sites) and (
            excluded = :part
            or exists (select 1 from pages where site = front.site and excluded = :part) and (
                excluded in (select value from json_each(:harmless))
                or duplicate_of in (select id from pages where site = front.site)
            )
        )""",
        {"part": PART, "harmless": json.dumps(harmless)},
    )
    hide_parts(db)


def hide_parts(db: Database) -> None:
    db.execute(
        """update pages indexed by pages_site set excluded = ? where site is not null and excluded is null
        and id not in (select page_id from sites where page_id)""",
        [PART],
    )


def pin_seeded(db: Database) -> None:
    """A site from which the user gave examples is listed with most of them, unless they have filed it."""
    db.execute(
        """update pages set category_id = chosen.category, confidence = 1, relevance = 1, pinned = 1
        from (
            select entry, category, max(count) from (
                select sites.page_id as entry, examples.category_id as category, count(*) as count
                from examples join pages on pages.id = examples.page_id join sites on name = site
                where origin = 'seed' group by 1, 2
            ) group by entry
        ) chosen where id = entry and not pinned"""
    )


def samples(db: Database, ids: Iterable[int]) -> dict[int, list[int]]:
    """For those of these pages that stand for a site, the pages that it is judged by.

    Links that were followed for their promise would flatter a site, so they count only if nothing else does.
    """
    rows = db.execute(
        """select page_id, pages.id, frontier.score >= ? from json_each(?) cross join sites on page_id = value
            join pages on site = name join frontier on frontier.id = pages.id
        where excluded = ? and pages.id != page_id order by frontier.key""",
        [SAMPLE_SCORE, json.dumps(list(ids)), PART],
    )
    found: defaultdict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for entry, part, is_chosen in rows:
        found[entry][is_chosen].append(part)
    return {entry: (chosen or others)[:MOST_PARTS] for entry, (others, chosen) in found.items()}


def entries(db: Database, *, unlisted: bool = False) -> dict[int, str]:
    """By its entry, each site that is listed or is off topic; or only the latter."""
    sql = "select page_id, name from sites join pages on id = page_id where excluded is null"
    return dict(db.execute(sql + " and category_id is null" * unlisted))


def entry_of(db: Database, page_id: int) -> int | None:
    sql = "select sites.page_id from pages join sites on name = site where id = ?"
    return next((id for (id,) in db.execute(sql, [page_id])), None)


def usual_name(db: Database, name: str) -> str | None:
    """What most of a site's pages call it."""
    sql = """select site_name from pages where site = ? and site_name != ''
        group by 1 having count(*) > 1 order by count(*) desc limit 1"""
    return next((it for (it,) in db.execute(sql, [name])), None)


def about_page(db: Database, name: str) -> int | None:
    sql = """select id from pages where site = ? and excluded = ? and is_about_page(url)
        order by length(url) limit 1"""
    return next((id for (id,) in db.execute(sql, [name, PART])), None)


def save_scores(db: Database, scores: Mapping[str, float]) -> None:
    db.execute("update sites set score = 0")
    db.conn.executemany(
        "update sites set score = ? where name = ?", ((it, name) for name, it in scores.items())
    )
    # Search finds a site by its pages, which may be others by now.
    db.execute("delete from searchable where page_id in (select page_id from sites)")
