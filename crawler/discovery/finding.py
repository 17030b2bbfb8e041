"""From a topic, or a directory's categories, to a short list of pages that would make good seeds."""

import logging
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from classifier.errors import InputError
from classifier.extract.summary import wording_of
from classifier.features.terms import TERMS, terms
from classifier.features.text import words
from classifier.page import Page, Section
from classifier.relevance.languages import typed_languages
from classifier.sites import site_of
from crawler.directory.explanation import characteristic_terms
from crawler.discovery.client import Client
from crawler.discovery.services import MediaWiki, SearXNG, Service
from crawler.engine.fetch import fetch
from crawler.engine.starting import checked_contact
from crawler.frontier.scope import Scope, is_private, typed_hosts
from crawler.inputs.seeds.seed import Seed
from crawler.messages import counted, with_progress
from crawler.models.trainer import Trainer
from crawler.store import state
from crawler.store.companions import fetched_hosts
from crawler.store.database import open_database
from crawler.store.provenance import page_id
from crawler.urls import host_of, typed_url, url_key

logger = logging.getLogger(__name__)

LIMIT = 20
SPARE = 3  # results that are fetched for each seed that is wanted, since many are dead or off topic
QUERY_TERMS = 2  # that join a category's name. A wiki wants every word, so more would find little
MOST_QUERIES = 30
OPENING = 200  # terms of a page's text, in which it must speak of the topic

_SECTIONS = (Section.TITLE, Section.H1, Section.DESCRIPTION, Section.BODY)


class Found(NamedTuple):
    url: str
    category: str
    title: str
    is_new_site: bool = True


Judge = Callable[[Page], tuple[str, float] | None]  # a category and a score; None if the page is off topic


def discover(
    topic: str = "",
    *,
    db: Path | str | None = None,
    searxng: str | None = None,
    wiki: str | None = None,
    language: str | None = None,
    limit: int = LIMIT,
    hosts: str | None = None,
    contact: str | None = None,
    proxy: str | None = None,
    delay: float = 1.0,
) -> list[Found]:
    """Ask a service about a topic, or about each category of the directory `db`, which judges the results."""
    options = _Options(searxng, wiki, language, hosts, checked_contact(contact), proxy, delay, limit)
    if not db:
        named = Seed.of_topic(topic)
        query = named.description or named.category
        search = _Search(options)
        return search.best(search.results([query]), lambda page: _by_words(page, query, named.category))
    with open_database(Path(db)) as database:
        return _for_directory(Trainer.of_trained(database), topic, options)


class _Options(NamedTuple):
    searxng: str | None
    wiki: str | None
    language: str | None
    hosts: str | None
    contact: str
    proxy: str | None
    delay: float
    limit: int


def _for_directory(trainer: Trainer, topic: str, options: _Options) -> list[Found]:
    """As ACHE's SeedFinder does. The directory's own choices stand in for options that are not given."""
    db, models = trainer.db, trainer.current()
    options = options._replace(
        language=options.language or next(iter(models.languages), None),
        hosts=options.hosts or ",".join(state.HOSTS.get(db) or ()) or None,
        contact=options.contact or state.CONTACT.get(db) or "",
    )
    tree, search = models.tree, _Search(options, state.EXCLUDE.get(db))
    leaves = sorted((it for it in tree if not tree.children(it.id)), key=lambda it: it.origin)[:MOST_QUERIES]
    queries = (
        [topic] if topic.strip() else [_query(it.name, characteristic_terms(db, it.id, 10)) for it in leaves]
    )
    known = set(map(site_of, fetched_hosts(db)))

    def judge(page: Page) -> tuple[str, float] | None:
        ((category, _, relevance),) = models.classify([page])
        return (tree.path(category), relevance) if category and not models.is_foreign(page) else None

    results = [url for url in search.results(queries) if not page_id(db, url_key(url))]
    return search.best(results, judge, known)


def _query(name: str, weighted: Iterable[tuple[str, float]]) -> str:
    own = set(TERMS.codes(words(name)).tolist())
    others = [word for word, _ in weighted if own.isdisjoint(TERMS.codes([word]).tolist())]
    return " ".join([name, *others[:QUERY_TERMS]])


def _by_words(page: Page, query: str, category: str) -> tuple[str, float] | None:
    """With no model, a page must use most of the topic's words early on. Those in its title count again."""
    wanted = set(TERMS.codes(words(query)).tolist())
    used = [wanted.intersection(terms(page, section)[:OPENING].tolist()) for section in _SECTIONS]
    is_on_topic = not wanted or 2 * len(set().union(*used)) > len(wanted)  # "The Who" has only stop words
    return (category, sum(map(len, used))) if is_on_topic else None


class _Search:
    def __init__(self, options: _Options, exclude: Sequence[str] = ()) -> None:
        self._options, hosts = options, typed_hosts(options.hosts) if options.hosts else ()
        self._scope = Scope(hosts, exclude=exclude, proxy=options.proxy)
        self._service = _service(options, Client(options.contact, self._scope.proxy, options.delay))
        self._scope.name([host_of(self._service.url)])  # which the user chose, and so may be private

    def results(self, queries: Sequence[str]) -> list[str]:
        """Those that may be fetched, the queries taking turns."""
        url = self._service.url
        if not (self._options.contact or is_private(host_of(url))):
            logger.warning("The service may turn away a program that names no contact: add --contact.")
        lists = []
        for query in queries:
            logger.warning("Sending “%s” to %s", query, url)
            lists.append(self._service.search(query, 2 * SPARE * self._options.limit // len(queries) + 1))
        found: dict[int, str] = {}
        for _, result in sorted((it for results in lists for it in enumerate(results)), key=lambda it: it[0]):
            with suppress(InputError):
                address = typed_url(result)
                if not (self._scope.refusal(address, host_of(address)) or self._scope.is_fenced(address)):
                    found.setdefault(url_key(address), address)
        return list(found.values())

    def best(self, results: Sequence[str], judge: Judge, known: set[str] | None = None) -> list[Found]:
        """Fetch some results, and keep the best that are on topic. Sites that are not `known` come first."""
        options, known = self._options, known or set()
        chosen = _varied(results, known)[: SPARE * options.limit]
        logger.info("Looking at %s.", counted(len(chosen), "result"))
        judged = sorted(self._judged(chosen, judge, known), key=lambda it: (-it[1], it[0].url))
        ranked = {found.url: found for found, _ in judged}
        return [ranked[url] for url in _varied(list(ranked), known)[: options.limit]]

    def _judged(self, urls: list[str], judge: Judge, known: set[str]) -> Iterator[tuple[Found, float]]:
        visits = fetch(urls, self._scope, delay=self._options.delay, contact=self._options.contact)
        for _, visit in with_progress(visits, "Results fetched"):
            if (page := visit.page) and not visit.excluded and (verdict := judge(page)):
                is_new = site_of(host_of(page.url)) not in known
                yield Found(page.url, verdict[0], wording_of(page, visit.byline).title, is_new), verdict[1]


def _varied(urls: Sequence[str], known: set[str]) -> list[str]:
    """New sites first, and each site's first result before any site's second."""
    seen, places = Counter[str](), {}
    for url in urls:
        seen[site := site_of(host_of(url))] += 1
        places[url] = site in known, seen[site]
    return sorted(urls, key=places.__getitem__)


def _service(options: _Options, client: Client) -> Service:
    if options.searxng and options.wiki:
        raise InputError("Name a SearXNG instance or a wiki, not both.")
    language = next(iter(typed_languages(options.language or "any")), None) or _own_language()
    if searxng := options.searxng or (not options.wiki and os.environ.get("WEBGROVE_SEARXNG")):
        return SearXNG(client, typed_url(searxng), language)
    wiki = options.wiki or os.environ.get("WEBGROVE_WIKI") or f"https://{language}.wikipedia.org/"
    return MediaWiki(client, typed_url(wiki))


def _own_language() -> str:
    """That of the user's locale. Wikipedia knows Norwegian Bokmål by the code of Norwegian."""
    setting = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    code = found[0] if (found := re.match("[a-z]{2}(?![a-z])", setting)) else "en"
    return "no" if code == "nb" else code
