"""The bookmarks file that every browser imports, with a folder for each category."""

from collections.abc import Iterator
from html import escape

from classifier.tree import ROOT, SLASH
from crawler.directory.listing import Listing
from crawler.urls import is_web

HEAD = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
<DL><p>
"""


def write(listing: Listing) -> Iterator[str]:
    yield HEAD
    yield from _contents(listing, ROOT, "    ")
    yield "</DL><p>\n"


def _contents(listing: Listing, id: int, indent: str) -> Iterator[str]:
    # A branch keeps the folders above it, so that as seeds it gives the same paths.
    above = listing.tree.lineage(listing.branch)[len(listing.tree.lineage(id)) :]
    for child in above[:1] or listing.children(id):
        category = listing.tree[child]
        yield _item(indent, f"<H3>{_text(category.name.replace(SLASH, '/'))}</H3>", category.description)
        yield f"{indent}<DL><p>\n"
        yield from _contents(listing, child, indent + "    ")
        yield f"{indent}</DL><p>\n"
    for entry in () if above else listing.best(id):
        if is_web(entry.url):
            yield _item(indent, f'<A HREF="{escape(entry.url)}">{_text(entry.title)}</A>', entry.description)


def _item(indent: str, markup: str, description: str) -> str:
    return f"{indent}<DT>{markup}\n" + (f"{indent}<DD>{_text(description)}\n" if description else "")


def _text(text: str) -> str:
    """Browsers read this format a line at a time, and know only a few entities."""
    return escape(" ".join(text.split()), quote=False)
