"""From a directory's database to its topics and sites."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from classifier.errors import InputError
from classifier.growth.terms import telling_words
from classifier.reports.sites.site import Site
from classifier.sampling import spaced_out
from classifier.sites import site_of
from crawler.messages import counted
from crawler.models.coverage import coverage, topic_count
from crawler.reports.sites.inputs import Suggestion
from crawler.store.companions import Crawled, anchors, crawled_pages
from crawler.store.database import Database, open_database
from crawler.store.pages import load_pages

logger = logging.getLogger(__name__)

TERMS, READ = 4, 30  # that say what a site is about, and the pages of it that are read for them
DESCRIBED = 100  # sites


class Subject(NamedTuple):
    name: str
    topics: list[str]
    sites: list[Site]  # by merit
    terms: dict[str, list[str]]  # of the best sites


def subject_names(paths: Sequence[Path]) -> list[str]:
    """Each file's name without its extension, or its whole path if that is what tells them apart."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("The same database is given twice.")
    stems = [path.stem for path in paths]
    return stems if len(set(stems)) == len(stems) else list(map(str, paths))


def read_subject(path: Path, name: str, most: int, queries: Iterable[Suggestion] | None) -> Subject:
    with open_database(path) as db:
        crawled = crawled_pages(db)
        if (listed := sum(page.is_listed for page in crawled)) < 2:
            raise InputError(f"{path} lists {counted(listed, 'page')}. Run `webgrove crawl` first.")
        count = topic_count(listed, most)
        fewer = f", too few for {most}" if count < most else ""
        logger.info(f"{path}: finding {counted(count, 'topic')} in {counted(listed, 'page')}{fewer}.")
        suggestions = _by_site(map(Suggestion._make, anchors(db)) if queries is None else queries)
        topics, sites = coverage(db, crawled, most, suggestions)
        terms = _terms(db, crawled, [site.name for site in sites[:DESCRIBED]])
    return Subject(name, topics.names(), sites, terms)


def _terms(db: Database, crawled: Sequence[Crawled], names: Sequence[str]) -> dict[str, list[str]]:
    """From each site's own pages. A topic that it shares with a larger site is named after that one."""
    ids: dict[str, list[int]] = {name: [] for name in names}
    for page in crawled:
        if page.is_listed:
            ids.get(site_of(page.host), []).append(page.id)
    groups = [list(load_pages(db, spaced_out(it, READ)).values()) for it in ids.values()]
    return {
        name: [word for word, _ in it] for name, it in zip(ids, telling_words(groups, TERMS), strict=True)
    }


def _by_site(suggestions: Iterable[Suggestion]) -> dict[str, Counter[str]]:
    distinct = {(site_of(host), " ".join(text.casefold().split()), page) for text, host, page in suggestions}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for site, text, _ in distinct:
        counts[site][text] += 1
    return counts
