"""Bringing the entries of a directory of sites up to date with their pages."""

from contextlib import suppress
from functools import partial

from classifier.errors import InputError
from classifier.extract.junk import NO_TEXT
from classifier.extract.listings import LISTING
from classifier.extract.summary import describe, own_description
from classifier.page import Page, Wording
from crawler.items import FOREIGN
from crawler.models.fitted import Models
from crawler.models.trainer import Trainer
from crawler.store import sites as store
from crawler.store.companions import crawled_pages
from crawler.store.database import Database, transaction
from crawler.store.pages import exclude, file_pages, load_own_pages, load_wordings, reword_pages
from crawler.store.state import ENTRIES

BATCH = 50  # sites
SHORTEST = 20  # characters of a description
TERMS = 8  # that describe a site which says nothing of itself


def update_sites(trainer: Trainer, *, final: bool = True) -> None:
    """Judge each site by its sample. While a crawl runs, only unlisted ones are, and none is ranked."""
    if ENTRIES.get(db := trainer.db) != "sites":
        return
    with transaction(db):
        store.show_entries(db, harmless=[LISTING, NO_TEXT])  # a front page may be a mere list or picture
        store.pin_seeded(db)
    trainer.until_saved(partial(_judge, trainer, final))
    if final:
        _rank(db)


def _judge(trainer: Trainer, final: bool, models: Models) -> None:
    names = store.entries(db := trainer.db, unlisted=not final)
    for start in range(0, len(ids := list(names)), BATCH):
        sites = trainer.pages(ids[start : start + BATCH])
        filings = dict(zip(sites, models.classify(list(sites.values())), strict=True))
        foreign = [id for id, site in sites.items() if filings[id].category and models.is_foreign(site)]
        wordings = _wordings(db, sites, names)
        with trainer.writing(models.tree):
            file_pages(db, filings.items())
            reword_pages(db, wordings)
            exclude(db, foreign, FOREIGN)


def _wordings(db: Database, sites: dict[int, Page], names: dict[int, str]) -> dict[int, Wording]:
    """A front page's text is mostly its latest post, which says little of the site."""
    from classifier.growth.terms import telling_words

    old, wordings = load_wordings(db, sites), {}
    terms = telling_words([site.parts for site in sites.values()], TERMS)
    for (id, site), words in zip(sites.items(), terms, strict=True):
        about = store.about_page(db, names[id])
        accounts = [
            own_description(site) if site.parts else old[id].description,
            describe(load_own_pages(db, [about])[about], "") if about else "",
        ]
        listed = ", ".join(word for word, _ in words).capitalize()
        description = next((it for it in accounts if len(it) >= SHORTEST), listed or accounts[0])
        own = old[id].title if old[id].title != site.url else names[id]
        usual = store.usual_name(db, names[id]) or old[id].site_name or own
        title = own if own in usual else usual
        wordings[id] = Wording(title, description, old[id].site_name)
    return wordings


def _rank(db: Database) -> None:
    from crawler.models.coverage import coverage

    crawled, scores = crawled_pages(db), {}
    if sum(page.is_listed for page in crawled) > 1:
        with suppress(InputError):  # they are too few or too alike to have topics
            scores = {site.name: site.merit for site in coverage(db, crawled)[1]}
    with transaction(db):
        store.save_scores(db, scores)
