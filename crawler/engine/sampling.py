"""A crawl for sites. A promising page leads to its site's front page, and that to a small sample."""

from collections.abc import Iterable

from classifier.extract.listings import LISTING, is_front_page, listed_links
from classifier.page import Link, Page
from classifier.sampling import spread
from classifier.sites import is_about_page, site_of
from crawler.engine.seeding import SAMPLE
from crawler.frontier import Frontier
from crawler.items import Candidate, Visit
from crawler.store import sites as store
from crawler.store.database import Database
from crawler.store.pages import load_own_pages, with_links
from crawler.urls import host_of, split_url

BELOW = 2  # pages behind one of the sample that turns out to be a listing
NEAR = 0.2  # the relevance from which one page makes its site worth a sample
NEW_SITES = 3  # that a page must bring to earn its own site another request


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
            self._reward(source, page)
            if not front_id and (source.is_seed or is_front_page(page.url) or (visit.relevance or 0) >= NEAR):
                store.add_site(db, name, front_id := self._front_of(source, page).id)
        if front_id and not entry:
            self._frontier.flush()
            if entry := store.find_front_page(db, name):
                self._sample(entry, page if entry == source.id else None)
        elif page and source.is_chosen and not source.is_seed and visit.excluded == LISTING:
            self._take(source, _sample_of(page, BELOW))

    def _front_of(self, source: Candidate, page: Page) -> Candidate:
        if is_front_page(page.url):
            return source
        return self._frontier.add_sample(f"{split_url(page.url)[0]}/", source)

    def _sample(self, id: int, front: Page | None) -> None:
        """The front page may have been stored before it was known to be that."""
        front = front or with_links(self._db, id, load_own_pages(self._db, [id])[id])
        about = [url for url in _own(front, front.links) if is_about_page(url)]
        self._take(self._frontier.get(id), [*_sample_of(front, SAMPLE), *about[:1]])

    def _take(self, source: Candidate, urls: list[str]) -> None:
        for url in urls:
            self._frontier.add_sample(url, source)

    def _reward(self, source: Candidate, page: Page) -> None:
        self._known.add(site_of(source.host))
        new = {site_of(host) for it in page.links if (host := host_of(it.url))} - self._known
        self._known |= new
        if len(new) >= NEW_SITES and not source.is_chosen and self._frontier.quotas:
            self._frontier.quotas.refund(source.host)


def _sample_of(page: Page, count: int) -> list[str]:
    """Pages from all over a listing, chosen with no regard to the topic."""
    return spread(_own(page, listed_links(page)), count)


def _own(page: Page, links: Iterable[Link]) -> list[str]:
    name = site_of(host_of(page.url))
    return [it.url for it in links if site_of(host_of(it.url)) == name]
