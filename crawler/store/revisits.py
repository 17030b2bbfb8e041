"""Which pages a refresh asks for again, and the record of those that it could not get."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from crawler.items import PART, PRUNED, READ_AS_LIST, SITEMAP, WAITING
from crawler.store.database import Database

_NOW = "strftime('%Y-%m-%dT%H:%M:%SZ')"


class Due(NamedTuple):
    id: int
    url: str
    category: int | None
    excluded: str | None  # by an earlier refresh
    etag: str | None
    last_modified: str | None
    is_hub: bool  # not listed, and revisited only for its links
    has_markup: bool  # or needs none


def due_pages(db: Database, categories: Iterable[int]) -> list[Due]:
    """The listed pages, those that a refresh retired and that may be back, and the hubs that led to them."""
    rows = db.execute(
        """with kept as materialized (
            select id, url, category_id, nullif(excluded, :part), etag, last_modified from pages
            where category_id in (select value from json_each(:categories))
                and (
                    excluded is null or id in (select page_id from failures) and duplicate_of is null
                    or excluded = :part and site in (
                        select site from pages where excluded is null and category_id is not null
                    )
                )
        )
        select *, 0, id in (select page_id from markup) from kept
        union all select id, url, null, null, etag, last_modified, 1, 1 from pages
        where id in (select parent_id from kept join frontier using (id)) and id not in (select id from kept)
            and (category_id is null or excluded is not null) and site is null""",
        {"categories": json.dumps(list(categories)), "part": PART},
    )
    return list(map(Due._make, rows))


def due_sitemaps(db: Database, hosts: Iterable[str]) -> dict[str, int]:
    """By URL, the ids of the sitemaps and feeds that were read for some hosts, or that they name."""
    rows = db.execute(
        """select it.url, it.id from frontier as it left join frontier as parent on parent.id = it.parent_id
        where (it.reason = :read or it.anchor = :named and it.state in (:waiting, :pruned)
                and it.parent_id in (select id from pages))
            and (it.host in (select value from json_each(:hosts))
                or parent.host in (select value from json_each(:hosts))
                or it.id in (select url_id from seeds))""",
        {
            "read": READ_AS_LIST,
            "named": SITEMAP,
            "waiting": WAITING,
            "pruned": PRUNED,
            "hosts": json.dumps([*hosts]),
        },
    )
    return dict(rows.fetchall())


def note_validators(db: Database, page_id: int, etag: str | None, last_modified: str | None) -> None:
    db.table("pages").update(page_id, {"etag": etag, "last_modified": last_modified})


def note_alive(db: Database, page_id: int) -> None:
    """Forget a page's failures, and list it again if they had retired it."""
    db.execute("delete from failures where page_id = ?", [page_id])
    db.execute(f"update pages set excluded = null, fetched_at = {_NOW} where id = ?", [page_id])


def note_failure(db: Database, page_id: int, reason: str) -> int:
    """Returns how many refreshes in a row have now failed to get the page."""
    (count,) = db.execute(
        f"""insert into failures values (?, 1, ?, {_NOW})
        on conflict do update set count = count + 1, reason = excluded.reason returning count""",
        [page_id, reason],
    ).fetchone()
    return int(count)


def retire(db: Database, page_id: int, reason: str) -> None:
    """Take a page off the list. Its text, its category and the user's corrections stay."""
    db.table("pages").update(page_id, {"excluded": reason})
