"""Seeds into a database: their categories, their places in the frontier, and at last their examples."""

from collections.abc import Sequence

from classifier.errors import InputError
from classifier.page import Link, Place
from classifier.tree import ROOT, SLASH
from crawler.frontier.queue import Frontier
from crawler.judge import Judge
from crawler.seeds import Seed
from crawler.seeds.listings import LISTED
from crawler.store import seeds as store
from crawler.store.categories import add_category, given_category, load_tree
from crawler.store.database import Database, transaction
from crawler.store.settings import count_edit
from crawler.urls import host_of
from crawler.visit import Visit

# Of the URLs in a seed's sitemap or feed, these many become examples. The rest are promising links.
LISTED_EXAMPLES = 20
LISTED_SITEMAPS = 3
LISTED_SCORE = 0.3


def plant(db: Database, frontier: Frontier, seeds: Sequence[Seed]) -> None:
    """Add what is new among these seeds. Whatever the user has edited since stays as they left it."""
    tree = load_tree(db)
    before = list(tree)
    is_bare = not any(seed.category for seed in seeds) and (not len(tree) or store.has_unnamed_category(db))
    frontier.scope.name(host_of(seed.url) for seed in seeds if seed.url)
    for seed in seeds:
        category = given_category(db, tree, seed.category, seed.description) if seed.category else None
        if seed.url:
            id = frontier.intake.add_seed(seed.url).id
            store.add_seed(
                db, id, category, store.EXAMPLE if category or is_bare else store.START, named=True
            )
    frontier.flush()
    if list(load_tree(db)) != before:
        count_edit(db)
    if not store.seeds_fetched(db)[1]:
        missing = "The seeds name categories but no URL to start from" if len(tree) else "There are no seeds"
        raise InputError(f"{missing}. Give at least one URL.")


def unfold(db: Database, frontier: Frontier, visit: Visit) -> None:
    """Put the URLs of a sitemap or feed, or the frames of a seed, in its place."""
    source, intake = visit.entry, frontier.intake
    links = [Link(url, LISTED, place=Place.LIST) for url in visit.listing]
    if not links:
        return
    entries, _ = intake.add_links(source, links)
    intake.rate(entries, [max(entry.score, LISTED_SCORE) for entry in entries])
    if source.score > 1 and source.depth < 3:
        count = LISTED_SITEMAPS if links[0].url.endswith((".xml", ".gz")) else LISTED_EXAMPLES
        roles = store.seeds_leading_to(db, source.id)
        own = [url for url in visit.listing if host_of(url)]
        for url in own[:: max(len(own) // count, 1)][:count]:
            entry = intake.add_seed(url)
            for category, role in roles:
                store.add_seed(db, entry.id, category, role, named=False)


def adopt_examples(db: Database, judge: Judge) -> None:
    """Make examples of the seeds that have been fetched since the last time."""
    with transaction(db):
        new = store.new_examples(db)
        bare = [page for page, category in new if category is None]
        if bare and not store.has_unnamed_category(db):
            from classifier.growth.naming import name_topic

            tree = load_tree(db)
            name = name_topic(list(judge.pages(db, bare).values()), judge.table).replace("/", SLASH)
            store.set_unnamed_category(db, tree.child(ROOT, name) or add_category(db, tree, ROOT, name))
            new = store.new_examples(db)
        if adopted := [(page, category) for page, category in new if category]:
            for page, category in adopted:
                store.add_example(db, page, category)
            count_edit(db)
