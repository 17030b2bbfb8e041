"""The HTML of pages, kept so that the costly part of reading them can wait until they are exported."""

import sys

from crawler.store.database import Database

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def save_markup(db: Database, page_id: int, html: str) -> None:
    """It is empty for a PDF or plain text."""
    packed = zstd.compress(html.encode(errors="replace"), level=1)
    db.conn.execute("insert or replace into markup values (?, ?)", (page_id, packed))


def load_markup(db: Database, page_id: int) -> str | None:
    row = db.conn.execute("select html from markup where page_id = ?", (page_id,)).fetchone()
    return zstd.decompress(row[0]).decode() if row else None
