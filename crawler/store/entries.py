"""The listed pages, as the directory and its exports show them."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from crawler.items import PART
from crawler.store.database import Database
from crawler.store.state import ENTRIES

QUALITY = "confidence * ifnull(relevance, 1)"  # spelled as in the index pages_quality
BEST_PAGES = 3  # of a site
_COLUMNS = f"""pages.id, url, iif(title = '', url, title), description, host, category_id,
    (select path from categories where categories.id = category_id),
    ifnull(confidence, 0), ifnull(relevance, 1), fetched_at, site_name, author, published, listed_at,
    iif(site is null, null, (
        select json_group_array(json_array(url, title)) from (
            select url, title from pages part
            where part.site = pages.site and excluded = '{PART}' and not is_about_page(url)
            order by category_id is null, relevance desc limit {BEST_PAGES}
        )
    ))"""
_ENOUGH = "ifnull(confidence, 0) >= :confidence and (pinned or ifnull(relevance, 1) >= :relevance)"
_SHOWN = (
    f"from pages indexed by pages_quality where excluded is null and category_id = :category and {_ENOUGH}"
)
_COVERAGE = "(select score from sites where page_id = pages.id)"


class Entry(NamedTuple):
    id: int
    url: str
    title: str  # the URL, if the page has none
    description: str
    host: str
    category_id: int
    category: str
    confidence: float
    relevance: float
    fetched_at: str
    site_name: str = ""
    author: str = ""
    published: str | None = None  # an ISO date
    listed_at: str | None = None  # when it was first listed
    pages: tuple[tuple[str, str], ...] = ()  # if it is a site, the URLs and titles of its best


class Least(NamedTuple):
    """What an entry needs to be shown. The user's own examples are relevant enough."""

    confidence: float = 0
    relevance: float = 0


def entry_counts(db: Database, least: Least | None = None) -> dict[int, int]:
    """How many pages are listed directly in each category. Every page asks, so it reads only an index."""
    index, test = ("pages_quality", _ENOUGH) if least and any(least) else ("pages_category", "true")
    sql = f"""select id, (
        select count(*) from pages indexed by {index}
        where excluded is null and category_id = categories.id and {test}
    ) from categories"""
    return {id: count for id, count in db.execute(sql, (least or Least())._asdict()) if count}


def best_entries(db: Database, category: int, least: Least, limit: int = -1) -> Iterator[Entry]:
    """The pages filed directly in a category, best first."""
    values = {"category": category, "limit": limit, **least._asdict()}
    return map(_entry, db.execute(f"select {_COLUMNS} {_best_first(db)} limit :limit", values))


def best_hosts(db: Database, category: int, least: Least, limit: int, offset: int) -> dict[int, str]:
    """A run of `best_entries`, as ids with their hosts."""
    values = {"category": category, "limit": limit, "offset": offset, **least._asdict()}
    return dict(db.execute(f"select id, host {_best_first(db)} limit :limit offset :offset", values))


def titles(db: Database, category: int, least: Least) -> dict[int, str]:
    return dict(db.execute(f"select id, title {_SHOWN}", {"category": category, **least._asdict()}))


def newest_ids(db: Database, category: int, least: Least) -> list[int]:
    """By the date that they give. The others follow, the latest to be listed first."""
    sql = f"select id {_SHOWN} order by published desc, listed_at desc, id"
    return [id for (id,) in db.execute(sql, {"category": category, **least._asdict()})]


def latest_ids(db: Database, categories: Sequence[int], least: Least, limit: int) -> list[int]:
    sql = f"""select id from pages where category_id in (select value from json_each(:categories))
        and excluded is null and {_ENOUGH} order by listed_at desc, {QUALITY} desc limit :limit"""
    values = {"categories": json.dumps(categories), "limit": limit, **least._asdict()}
    return [id for (id,) in db.execute(sql, values)]


def first_url(db: Database) -> str:
    return next((url for (url,) in db.execute("select url from frontier order by id limit 1")), "")


def load_entries(db: Database, ids: Sequence[int]) -> list[Entry]:
    sql = f"select {_COLUMNS} from json_each(?) as wanted cross join pages on pages.id = value order by key"
    return list(map(_entry, db.execute(sql, [json.dumps(ids)])))


def _best_first(db: Database) -> str:
    return f"{_SHOWN} order by {f'{_COVERAGE} desc, ' * (ENTRIES.get(db) == 'sites')}{QUALITY} desc"


def _entry(row: Sequence[Any]) -> Entry:
    return Entry._make([*row[:-1], tuple(map(tuple, json.loads(row[-1]))) if row[-1] else ()])
