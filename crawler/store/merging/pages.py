"""Copying a source's pages, and what marking their duplicates needs. `url_ids` must be in place."""

import json
from collections import defaultdict
from typing import NamedTuple

from classifier.page import EXTRACTED
from crawler.items import DEAD, DUPLICATE, NOINDEX
from crawler.store.database import Database

_SECTIONS = ", ".join(EXTRACTED)


class Suspect(NamedTuple):
    """A new page that has part of its fingerprint in common with one that the target had."""

    id: int
    key: int
    bands: set[int]


def copy_pages(db: Database) -> int:
    """Add the new pages, unfiled and without fingerprints, and return how many. Others get the later text."""
    db.execute("drop table if exists temp.page_ids")
    db.execute(
        """create temp table page_ids as select
            ids.theirs, ids.ours, known.id is null as is_new, page.fetched_at > known.fetched_at as is_later
        from source.pages page cross join url_ids ids on ids.theirs = page.id
            left join main.pages known on known.id = ids.ours
        order by page.sequence"""
    )
    db.execute("create unique index temp.page_ids_theirs on page_ids (theirs, ours, is_new)")
    added = db.execute(
        """insert into main.pages (
            id, url, host, title, description, confidence, relevance, excluded, duplicate_of, sequence,
            fetched_at, etag, last_modified, site_name, author, published, listed_at, reworded
        ) select ids.ours, url, host, title, description, confidence, relevance, excluded,
            (select ours from page_ids where theirs = duplicate_of),
            ids.place, fetched_at, etag, last_modified, site_name, author, published, listed_at, reworded
        from (
            select *, row_number() over (order by rowid) + (select ifnull(max(sequence), 0) from main.pages)
                as place
            from page_ids where is_new
        ) ids cross join source.pages on id = ids.theirs"""
    ).rowcount
    db.execute(
        f"""insert into main.sections (page_id, {_SECTIONS}) select ours, {_SECTIONS}
        from page_ids cross join source.sections on page_id = theirs where is_new or is_later
        on conflict do update set ({_SECTIONS}) = ({", ".join(f"excluded.{it}" for it in EXTRACTED)})"""
    )
    db.execute("delete from main.markup where page_id in (select ours from page_ids where is_later)")
    db.execute(
        """insert or ignore into main.markup select ours, html
        from page_ids cross join source.markup on page_id = theirs where is_new or is_later"""
    )
    _take_later(db)
    _copy_failures(db)
    db.execute("insert or ignore into main.boilerplate select host, block from source.boilerplate")
    db.execute("insert or ignore into main.rendered select host from source.rendered")
    db.execute("insert into main.shells select ours from page_ids where is_new and theirs in source.shells")
    return added


def _take_later(db: Database) -> None:
    db.execute("delete from main.failures where page_id in (select ours from page_ids where is_later)")
    db.execute(
        """update main.pages as page set (
            site_name, author, published, fetched_at, etag, last_modified, excluded
        ) = (
            later.site_name, later.author, later.published, later.fetched_at, later.etag, later.last_modified,
            iif(page.pinned and page.excluded is null and later.excluded not in (:dead, :noindex)
                or :duplicate in (page.excluded, later.excluded), page.excluded, later.excluded)
        ) from page_ids cross join source.pages later on later.id = theirs
        where is_later and page.id = ours""",
        {"duplicate": DUPLICATE, "dead": DEAD, "noindex": NOINDEX},
    )
    both = (
        "from page_ids cross join source.pages other on other.id = theirs where page.id = ours and not is_new"
    )
    db.execute(
        f"""update main.pages as page
        set (title, description, reworded) = (other.title, other.description, other.reworded)
        {both} and not page.reworded and (is_later or other.reworded)"""
    )
    db.execute(
        f"""update main.pages as page set listed_at = other.listed_at
        {both} and other.listed_at < ifnull(page.listed_at, '9')"""
    )


def _copy_failures(db: Database) -> None:
    """What a refresh found counts, unless another crawl has fetched the page since."""
    failed = """from source.failures failure cross join page_ids on theirs = failure.page_id
        cross join source.pages other on other.id = theirs"""
    db.execute(
        f"""insert into main.failures select ours, count, reason, since {failed}
        cross join main.pages page on page.id = ours where since >= page.fetched_at
        on conflict do update set (count, reason) = (excluded.count, excluded.reason)
        where excluded.count > count"""
    )
    db.execute(
        f"""update main.pages as page set excluded = other.excluded {failed}
        where page.id = ours and since >= page.fetched_at
            and page.excluded is null and other.excluded in (?, ?)""",
        [DEAD, NOINDEX],
    )


def copy_fingerprints(db: Database) -> list[Suspect]:
    """Add those of the new pages that are like no earlier one. Return the rest, in the order of fetching."""
    db.execute("drop table if exists temp.suspects")
    db.execute(
        """create temp table suspects as select distinct page_id from source.fingerprints other
        where exists (select 1 from main.fingerprints where band = other.band)"""
    )
    prints = """from source.fingerprints cross join page_ids on theirs = page_id
        cross join main.pages on pages.id = ours where is_new"""
    is_suspect = "page_id in suspects and excluded is null"
    db.execute(f"insert or ignore into main.fingerprints select band, ours {prints} and not ({is_suspect})")
    bands = defaultdict(set)
    for id, key, band in db.execute(
        f"""select ours, (select key from main.frontier where id = ours), band {prints} and {is_suspect}
        order by sequence"""
    ):
        bands[id, key].add(band)
    return [Suspect(id, key, found) for (id, key), found in bands.items()]


def mark_duplicate(db: Database, id: int, original: int | None) -> None:
    """With None, list the page again."""
    sql = "update pages set excluded = ?, duplicate_of = ? where id = ?"
    db.execute(sql, [original and DUPLICATE, original, id])


def hidden_choices(db: Database) -> list[tuple[int, int, str]]:
    """Pages that the user filed in the source and that now count as copies, with their originals and URLs."""
    return db.execute(
        """select page.id, page.duplicate_of, page.url
        from source.examples cross join page_ids on theirs = page_id
            cross join source.pages other on other.id = theirs cross join main.pages page on page.id = ours
        where origin in ('seed', 'correction') and other.excluded is null
            and page.pinned and page.excluded = ?
        group by page.id""",
        [DUPLICATE],
    ).fetchall()


def pass_fingerprints(db: Database, heirs: dict[int, int]) -> None:
    """Let later copies of each of these pages find the one that took its place."""
    db.execute(
        """update or ignore main.fingerprints set page_id = json_extract(:heirs, '$.' || page_id)
        where page_id in (select cast(key as integer) from json_each(:heirs))""",
        {"heirs": json.dumps(heirs)},
    )


def point_to_originals(db: Database) -> None:
    """A copy of a page that has turned out to be a copy itself names the page that is listed."""
    sql = """update main.pages as page set duplicate_of = copied.duplicate_of from main.pages copied
        where copied.id = page.duplicate_of and copied.duplicate_of not in (page.id, page.duplicate_of)"""
    while db.execute(sql).rowcount:
        pass


def count_duplicates(db: Database) -> int:
    return int(db.execute("select count(*) from main.pages where excluded = ?", [DUPLICATE]).fetchone()[0])
