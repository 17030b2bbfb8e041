"""What is new in a directory, as a page and as an Atom feed (RFC 4287)."""

import re
from itertools import groupby
from uuid import NAMESPACE_URL, uuid5

from crawler.directory.listing import Listing
from crawler.web.browsing import Addresses
from crawler.web.rendering import render

NEWEST = 100  # entries

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def news_page(listing: Listing, to: Addresses, **context: object) -> str:
    days = groupby(listing.latest(NEWEST), lambda entry: (entry.listed_at or "")[:10])
    return render("news.html", listing=listing, to=to, days=[(day, [*it]) for day, it in days], **context)


def feed(listing: Listing) -> str:
    """The site's address is not known, so the feed's id comes from the crawl's first page and the branch."""
    id = uuid5(NAMESPACE_URL, f"{listing.origin()}#{listing.branch}")
    return _NOT_XML.sub(" ", render("feed.xml", listing=listing, id=id.urn, entries=listing.latest(NEWEST)))
