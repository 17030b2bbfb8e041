"""A crawl for sites. A promising page leads to its site's front page, and that to a small sample."""

import re

from classifier.extract.listings import LISTING, is_front_page, listed_links
from classifier.page import Page
from classifier.relevance import ON_TOPIC
from classifier.sites import site_of
from crawler.engine.seeding import SAMPLE, spread
from crawler.frontier import Frontier
from crawler.items import Candidate, Visit
from crawler.store import sites as store
from crawler.store.database import Database
from crawler.store.pages import load_own_pages, with_links
from crawler.urls import host_of, split_url

BELOW = 2  # pages behind one of the sample that turns out to be a listing
NEAR = 0.2  # the relevance from which one page makes its site worth a sample
CITED = 0.1  # the least score of a front page that an on-topic page links to, whatever the link says
NEW_SITES = 3  # that a page must bring to earn its own site another request

_ABOUT = re.compile(r"/about(?:[-_]?(?:me|us))?(?:\.\w+|/)?$", re.IGNORECASE)


class Sampler:
    def __init__(self, db: Database, frontier: Frontier) -> None:
        self._db, self._frontier = db, frontier
        self._known: set[str] = set()

    def note(self, visit: Visit) -> None:
        """Go on from a visit that has been stored and settled."""
        db, source, page = self._db, visit.candidate, visit.page
        name = site_of(source.host)
        front_id, entry = store.standing(db, name)
        if page:
            store.add_part(db, source.id, name)
            self._lead_on(visit, page)
            if not front_id and (source.is_seed or is_front_page(page.url) or (visit.relevance or 0) >= NEAR):
                root = f"{split_url(page.url)[0]}/"
                front_id = (
                    source.id if is_front_page(page.url) else self._frontier.add_sample(root, source).id
                )
                store.add_site(db, name, front_id)
        if front_id and not entry:
            self._frontier.flush()
            if entry := store.find_front_page(db, name):
                own = (
                    page
                    if page and entry == source.id
                    else with_links(db, entry, load_own_pages(db, [entry])[entry])
                )
                about = [
                    it.url for it in own.links if _ABOUT.search(it.url) and site_of(host_of(it.url)) == name
                ]
                self._take(self._frontier.get(entry), [*sample_of(own, SAMPLE), *about[:1]])
        elif page and source.is_chosen and not source.is_seed and visit.excluded == LISTING:
            self._take(source, sample_of(page, BELOW))

    def _take(self, source: Candidate, urls: list[str]) -> None:
        for url in urls:
            self._frontier.add_sample(url, source)

    def _lead_on(self, visit: Visit, page: Page) -> None:
        """A link to a whole site seldom says what that is about, so its source has to vouch for it."""
        source = visit.candidate
        self._known.add(own := site_of(source.host))
        outward = [it for it in page.links if (host := host_of(it.url)) and site_of(host) != own]
        new = {site_of(host_of(it.url)) for it in outward} - self._known
        self._known |= new
        if source.is_seed or (visit.relevance or 0) >= ON_TOPIC:
            self._frontier.add_links(source, [it for it in outward if is_front_page(it.url)], CITED)
        if len(new) >= NEW_SITES and not source.is_chosen and self._frontier.quotas:
            self._frontier.quotas.refund(source.host)


def sample_of(page: Page, count: int) -> list[str]:
    """Pages from all over a listing, chosen with no regard to the topic."""
    name = site_of(host_of(page.url))
    return spread([it.url for it in listed_links(page) if site_of(host_of(it.url)) == name], count)
