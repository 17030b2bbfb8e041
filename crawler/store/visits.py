"""Writing fetched pages, and finding those that they repeat."""

from collections import Counter
from collections.abc import Iterable, Sequence

from classifier.extract.junk import ERROR_PAGE
from classifier.extract.summary import wording_of
from classifier.page import EXTRACTED
from crawler.items import DUPLICATE, FOREIGN, PART, Visit
from crawler.store.database import Database
from crawler.store.markup import save_markup

NEAR = 0.1  # the relevance from which a page's markup is kept: less makes the file larger
PER_BAND = 4  # pages looked at for one hash, so that a common phrase costs no more than a rare one


def add_page(db: Database, visit: Visit, duplicate_of: int | None = None) -> None:
    """A page that was stored as an empty shell is replaced, but stays where the user filed it."""
    assert visit.page
    where = visit.candidate.id, visit.page.url, visit.candidate.host
    db.conn.execute(
        """insert into pages (id, url, host, title, description, category_id, confidence, relevance,
            pinned, excluded, duplicate_of, sequence, fetched_at)
        values (?, ?, ?, '', '', ?, ?, ?, ?, ?, ?, (select ifnull(max(sequence), 0) + 1 from pages), '')
        on conflict (id) do update set
            excluded = excluded.excluded, duplicate_of = excluded.duplicate_of, sequence = excluded.sequence,
            category_id = iif(pinned, category_id, excluded.category_id),
            confidence = iif(pinned, confidence, excluded.confidence),
            relevance = iif(pinned, relevance, excluded.relevance)""",
        (*where, *visit.filing, visit.is_pinned, visit.excluded, duplicate_of),
    )
    save_text(db, visit.candidate.id, visit)
    # Junk is never listed, and a page far from the topic seldom.
    is_near = visit.relevance is None or visit.relevance >= NEAR or visit.filing.category
    if visit.candidate.is_seed or (is_near and visit.excluded in (None, FOREIGN)):
        save_markup(db, visit.candidate.id, visit.html)


def save_text(db: Database, page_id: int, visit: Visit) -> None:
    """Write, or rewrite, what a page says."""
    page = visit.page
    assert page
    wording, byline = visit.wording or wording_of(page, visit.byline), visit.byline
    db.conn.execute(
        """update pages set title = iif(reworded, title, ?), description = iif(reworded, description, ?),
            site_name = ?, author = ?, published = nullif(?, ''), reworded = reworded or ?,
            etag = ?, last_modified = ?, fetched_at = strftime('%Y-%m-%dT%H:%M:%SZ') where id = ?""",
        (
            *wording,
            byline.author,
            byline.published,
            visit.is_reworded,
            visit.etag,
            visit.last_modified,
            page_id,
        ),
    )
    changes = ", ".join(f"{section} = excluded.{section}" for section in EXTRACTED)
    db.conn.execute(
        f"insert into sections values (?{', ?' * len(EXTRACTED)}) on conflict do update set {changes}",
        (page_id, *(page.sections[section] for section in EXTRACTED)),
    )


def add_fingerprint(db: Database, page_id: int, bands: Iterable[int]) -> None:
    db.conn.executemany(
        "insert or ignore into fingerprints values (?, ?)", ((band, page_id) for band in bands)
    )


def sharing_bands(db: Database, bands: Sequence[int]) -> Counter[int]:
    """For each page that has some of these bands, how many."""
    sql = "select page_id from fingerprints where band = ? order by page_id desc limit ?"
    return Counter(id for band in bands for (id,) in db.conn.execute(sql, (band, PER_BAND)))


def give_way(db: Database, old: int, new: int) -> bool:
    """Make a stored page the duplicate of a newer one, unless the user filed it."""
    sql = "update pages set excluded = ?, duplicate_of = ? where id = ? and not pinned and excluded is null"
    return db.execute(sql, [DUPLICATE, new, old]).rowcount > 0


def mark_as_error_page(db: Database, page_id: int) -> None:
    db.execute("update pages set excluded = ? where id = ? and not pinned", [ERROR_PAGE, page_id])


def add_blocks(db: Database, host: str, blocks: Iterable[int]) -> None:
    db.conn.executemany(
        "insert or ignore into boilerplate values (?, ?)", ((host, block) for block in blocks)
    )


def recent_outcomes(db: Database, count: int) -> list[tuple[int, str, float, str | None]]:
    """The latest pages, oldest first: the key, the URL, the relevance unless it is excluded, and why."""
    sql = """select key, pages.url, iif(ifnull(excluded, :part) = :part, ifnull(relevance, 0), 0), excluded
        from pages cross join frontier using (id) order by sequence desc limit :count"""
    return db.execute(sql, {"part": PART, "count": count}).fetchall()[::-1]


def standing(db: Database, page_id: int) -> tuple[int | None, float] | None:
    """A page's category and relevance."""
    row: tuple[int | None, float] | None = db.conn.execute(
        "select category_id, relevance from pages where id = ?", (page_id,)
    ).fetchone()
    return row


def forget_fingerprint(db: Database, page_id: int, bands: Iterable[int]) -> None:
    sql = "delete from fingerprints where band = ? and page_id = ?"
    db.conn.executemany(sql, ((band, page_id) for band in bands))
