"""What the site ranking and the browsing report read from a directory."""

from collections.abc import Iterator
from typing import NamedTuple

from classifier.page import Place
from crawler.store.database import Database


class Crawled(NamedTuple):
    id: int
    host: str
    is_secure: bool
    relevance: float
    is_listed: bool


def crawled_pages(db: Database) -> list[Crawled]:
    """Pages that are neither junk nor duplicates. Where the user filed one, that is its relevance."""
    sql = """
        select id, host, url like 'https:%',
            iif(pinned or relevance is null, category_id is not null, relevance), category_id is not null
        from pages where excluded is null order by url
    """
    return [Crawled(*row) for row in db.execute(sql)]


def anchors(db: Database) -> Iterator[tuple[str, str, int]]:
    """The text of links to listed pages, also through redirects, with each page's host and id. No menus."""
    sql = """
        with recursive leads (url_id, page_id, host) as (
            select page_id, page_id, host from directory
            union select id, page_id, leads.host from frontier join leads on target_id = url_id
        )
        select distinct anchor, host, page_id from links join leads on target_id = url_id
        where place != ? and anchor != ''
    """
    return db.execute(sql, [int(Place.NAVIGATION)])


def listed_categories(db: Database) -> dict[str, str]:
    """The path of each listed page's category, by its URL."""
    return dict(db.execute("select url, category from directory"))
