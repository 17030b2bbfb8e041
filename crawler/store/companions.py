"""What the site ranking and the browsing report read from a directory."""

from collections.abc import Iterator
from typing import NamedTuple

from classifier.page import Place
from crawler.items import PART
from crawler.store.database import Database
from crawler.store.frontier import with_hops


class Crawled(NamedTuple):
    id: int
    host: str
    is_secure: bool
    relevance: float
    is_listed: bool


def crawled_pages(db: Database) -> list[Crawled]:
    """Pages that are neither junk nor duplicates. Where the user filed one, that is its relevance.

    The entry of a site is left out, since it stands for other pages.
    """
    sql = """
        select id, host, url like 'https:%',
            iif(pinned or relevance is null, category_id is not null, relevance), category_id is not null
        from pages where excluded = ? or excluded is null and not exists (
            select 1 from pages part where part.site = pages.site and part.excluded = ?
        ) order by url
    """
    return [Crawled(*row) for row in db.execute(sql, [PART, PART])]


def anchors(db: Database) -> Iterator[tuple[str, str, int]]:
    """The text of links to listed pages, also through redirects, with each page's host and id. No menus."""
    hops = with_hops("select id, id from frontier where state = 'done'")
    sql = f"""{hops} select distinct anchor, host, page_id
        from hops join directory on page_id = hops.id join links on target_id = start
        where place != ? and anchor != ''"""
    return db.execute(sql, [int(Place.NAVIGATION)])


def fetched_hosts(db: Database) -> list[str]:
    return [host for (host,) in db.execute("select distinct host from pages")]


def listed_categories(db: Database) -> dict[str, str]:
    """The path of each listed page's category, by its URL."""
    return dict(db.execute("select url, category from directory"))
