"""Fetched pages: their text, and where they are filed."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from classifier.extract.boilerplate import without_blocks
from classifier.extract.listings import LISTING
from classifier.page import EXTRACTED, Link, Page, Place, Wording
from classifier.sites import whole_site
from crawler.items import PART, Filing
from crawler.store.database import Database
from crawler.store.sites import samples

PageLoader = Callable[[Database, Iterable[int]], dict[int, Page]]

BATCH = 500
_SECTION_COLUMNS = ", ".join(f"sections.{section}" for section in EXTRACTED)
_JUDGED_ALONE = (
    f"(excluded is null and site is null or excluded = '{PART}')"  # neither junk nor a site's entry
)


class Filed(NamedTuple):
    category: int | None
    pinned: bool


def page_as_stored(db: Database, id: int) -> Page:
    """Without its links, and with the blocks that its host was only later seen to repeat."""
    sql = f"select url, {_SECTION_COLUMNS} from pages join sections on page_id = id where id = ?"
    url, *texts = db.execute(sql, [id]).fetchone()
    return Page.build(url, dict(zip(EXTRACTED, texts, strict=True)))


def load_own_pages(db: Database, ids: Iterable[int]) -> dict[int, Page]:
    """Pages without the blocks that their hosts are now known to repeat."""
    template = cache(partial(repeated_blocks, db))
    return {id: without_blocks(page := page_as_stored(db, id), template(page.host.rstrip("."))) for id in ids}


def load_pages(db: Database, ids: Iterable[int], load: PageLoader = load_own_pages) -> dict[int, Page]:
    """Pages as the models see them. The entry of a site stands for its sample."""
    pages = load(db, ids)
    for id, parts in samples(db, pages).items():
        pages[id] = whole_site(pages[id], list(load(db, parts).values()))
    return pages


def with_links(db: Database, id: int, page: Page) -> Page:
    """A stored page with its links, one for each address and without the text around them."""
    sql = """select url, links.anchor, place from links join frontier on frontier.id = links.target_id
        where source_id = ? order by frontier.id"""
    links = (Link(url, anchor, place=Place(place)) for url, anchor, place in db.execute(sql, [id]))
    return Page(page.url, page.sections, tuple(links))


def mark_as_listings(db: Database, ids: Iterable[int]) -> list[int]:
    """Exclude these pages, and return those that were taken for copies of them and are free again."""
    among = [json.dumps(list(ids))]
    db.execute(f"update pages set excluded = '{LISTING}' where id in (select value from json_each(?))", among)
    freed = db.execute(
        """update pages set excluded = null, duplicate_of = null
        where excluded = 'duplicate' and duplicate_of in (select value from json_each(?)) returning id""",
        among,
    )
    return [id for (id,) in freed.fetchall()]


def exclude(db: Database, ids: Iterable[int], reason: str) -> None:
    db.conn.executemany("update pages set excluded = ? where id = ?", ((reason, id) for id in ids))


def readmit(db: Database, reason: str) -> None:
    db.execute("update pages set excluded = null where excluded = ?", [reason])


def page_batches(db: Database, ids: Sequence[int]) -> Iterator[dict[int, Page]]:
    for start in range(0, len(ids), BATCH):
        yield load_pages(db, ids[start : start + BATCH])


def repeated_blocks(db: Database, host: str) -> set[int]:
    return {block for (block,) in db.execute("select block from boilerplate where host = ?", [host])}


def file_pages(db: Database, filings: Iterable[tuple[int, Filing]]) -> None:
    """Record a model's decisions, except where the user has made one."""
    db.conn.executemany(
        "update pages set category_id = ?, confidence = ?, relevance = ? where id = ? and not pinned",
        ((*filing, id) for id, filing in filings),
    )


def sample_ids(db: Database, count: int) -> list[int]:
    """A fair sample of the pages that only models have judged. It changes little as the crawl grows."""
    sql = f"""select id from pages where {_JUDGED_ALONE} and not pinned
        order by id * 2654435761 % 4294967291 limit ?"""
    return [id for (id,) in db.execute(sql, [count])]


def template_sizes(db: Database, ids: Iterable[int]) -> dict[int, int]:
    """For each of these pages, how many blocks its host is known to repeat."""
    sql = "select pages.id, host from json_each(?) cross join pages on pages.id = value"
    hosts = dict(db.execute(sql, [json.dumps(list(ids))]))
    count = "select count(*) from boilerplate where host = ?"
    sizes = {host: db.execute(count, [host]).fetchone()[0] for host in set(hosts.values())}
    return {id: sizes[host] for id, host in hosts.items()}


def load_wordings(db: Database, ids: Iterable[int]) -> dict[int, Wording]:
    sql = "select id, title, description, site_name from pages where id in (select value from json_each(?))"
    return {id: Wording(*rest) for id, *rest in db.execute(sql, [json.dumps(list(ids))])}


def reword_pages(db: Database, wordings: Mapping[int, Wording]) -> None:
    """Except where the user has chosen the words."""
    sql = "update pages set title = ?, description = ?, site_name = ? where id = ? and not reworded"
    db.conn.executemany(sql, ((*wording, id) for id, wording in wordings.items()))


def filed_pages(db: Database, until: int) -> dict[int, Filed]:
    """Where each page that is neither junk nor a site's entry is filed now, the latest first."""
    sql = f"""select id, category_id, pinned from pages
        where {_JUDGED_ALONE} and sequence <= ? order by sequence desc"""
    return {id: Filed(category, bool(pinned)) for id, category, pinned in db.execute(sql, [until])}
