"""Seeds into a database: their categories, and their places in the frontier."""

from collections.abc import Sequence

from classifier.errors import InputError
from classifier.extract.junk import NO_TEXT
from classifier.extract.listings import LISTING, is_front_page, listed_links
from classifier.page import Link, Page, Place
from classifier.sampling import spread
from crawler.frontier import Frontier
from crawler.inputs.seeds.seed import Seed
from crawler.items import LISTED, Candidate, Visit
from crawler.store import seeds as store
from crawler.store.categories import given_category, load_tree
from crawler.store.curation import exclusion
from crawler.store.database import Database
from crawler.store.pages import load_pages, with_links
from crawler.store.provenance import page_id
from crawler.store.state import outdate_models
from crawler.urls import host_of

# Of the URLs in a seed's sitemap or feed, these many become examples. The rest are promising links.
LISTED_EXAMPLES = 20
LISTED_SITEMAPS = 3
LISTED_SCORE = 0.3

# A front or section page stands for some of the pages behind it.
PRESUMED_EACH, PRESUMED_IN_ALL = 20, 300  # for one category and for all, shared among their seeds
PRESUMED_BELOW = 2  # behind a listing that itself stands behind one
FRONT_LINKS = 10  # with fewer, a front page that has prose of its own is just a page
MAX_DEPTH = 3
SAMPLE = 8  # pages behind a front page by which a site is judged: more judge a little better, at more cost


def add_seeds(db: Database, frontier: Frontier, seeds: Sequence[Seed], topic: str | None = None) -> None:
    """Add what is new among these seeds. Whatever the user has edited since stays as they left it."""
    tree = load_tree(db)
    before = list(tree)
    seeds = [*seeds, Seed.of_topic(topic)] if topic else seeds
    has_categories = any(seed.category and not seed.is_off_topic for seed in seeds)
    is_bare = not has_categories and (not len(tree) or store.has_unnamed_category(db))
    if seeds and not len(tree) and all(seed.is_off_topic for seed in seeds):
        raise InputError("Every seed is off topic. Give at least one example of what is wanted.")
    frontier.scope.name(host_of(seed.url) for seed in seeds if seed.url)
    fetched: list[int] = []
    for seed in seeds:
        is_filed = seed.category and not seed.is_off_topic
        category = given_category(db, tree, seed.category, seed.description) if is_filed else None
        if seed.url:
            candidate = frontier.add_seed(seed.url)
            role = store.EXAMPLE if category or is_bare else store.START
            role = store.OFF_TOPIC if seed.is_off_topic else role
            if store.add_seed(db, candidate.id, category, role, named=True) and role == store.EXAMPLE:
                fetched += filter(None, [page_id(db, candidate.key)])
    for id in fetched:
        page = with_links(db, id, load_pages(db, [id])[id])
        _presume(db, frontier, frontier.get(id), pages_behind(page, exclusion(db, id)))
    frontier.flush()
    if list(load_tree(db)) != before:
        outdate_models(db)
    if not store.seeds_fetched(db)[1]:
        missing = "The seeds name categories but no URL to start from" if len(tree) else "There are no seeds"
        raise InputError(f"{missing}. Give at least one URL.")


def pages_behind(page: Page, excluded: str | None) -> list[Link]:
    """What a seed stands for: its frames, or the pages that a front or section page leads to."""
    if excluded == NO_TEXT and (frames := [link for link in page.links if link.place is Place.PROSE]):
        return frames
    if excluded != LISTING and (excluded or not is_front_page(page.url)):
        return []
    links = listed_links(page)
    return links if excluded == LISTING or len(links) >= FRONT_LINKS else []


def expand_seed(db: Database, frontier: Frontier, visit: Visit) -> None:
    """Put the URLs of a sitemap or feed, or the pages behind a seed, in its place."""
    source = visit.candidate
    if visit.page and visit.excluded != NO_TEXT:
        _presume(db, frontier, source, visit.listing)
        return
    if not visit.listing:
        return
    if source.is_sitemap and not source.is_seed:
        frontier.follow_sitemap(visit)
        return
    frontier.add_links(source, [Link(it.url, LISTED, place=Place.LIST) for it in visit.listing], LISTED_SCORE)
    if source.is_seed and source.depth < MAX_DEPTH:
        count = LISTED_SITEMAPS if visit.is_index else LISTED_EXAMPLES
        roles = store.seeds_leading_to(db, source.id)
        own = [
            it.url
            for it in visit.listing
            if host_of(it.url) and not frontier.scope.is_fenced(it.url, visit.is_index)
        ]
        for url in spread(own, count):
            candidate = frontier.add_seed(url)
            for category, role in roles:
                store.add_seed(db, candidate.id, category, role, named=False)


def _presume(db: Database, frontier: Frontier, source: Candidate, links: Sequence[Link]) -> None:
    urls = [link.url for link in links if not frontier.scope.is_fenced(link.url)]
    if not urls or source.depth >= MAX_DEPTH:
        return
    urls = spread(urls, SAMPLE) if frontier.quotas else urls  # a site's sample, and no more
    for category, role in store.seeds_leading_to(db, source.id):
        if role in (store.EXAMPLE, store.PRESUMED):
            own, everything = store.count_named(db, category)
            share = min(PRESUMED_EACH // max(own, 1), PRESUMED_IN_ALL // max(everything, 1))
            for url in spread(urls, share if role == store.EXAMPLE else min(share, PRESUMED_BELOW)):
                store.add_seed(db, frontier.add_seed(url).id, category, store.PRESUMED, named=False)
