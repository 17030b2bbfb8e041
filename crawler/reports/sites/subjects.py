"""From a directory's database to its topics and sites."""

import logging
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from classifier.errors import InputError
from classifier.reports.sites.site import Site, SitePage, site_of, survey
from classifier.reports.sites.topics import Topics
from crawler.messages import counted, with_progress
from crawler.reports.sites.inputs import Suggestion
from crawler.store.companions import anchors, crawled_pages
from crawler.store.database import open_database
from crawler.store.pages import load_pages, page_batches

logger = logging.getLogger(__name__)

SAMPLE = 2_000  # pages that the topics are fitted on; the others are only assigned to them
PAGES_A_TOPIC = 5  # with fewer, every page would be a topic, and breadth would only count pages


class Subject(NamedTuple):
    name: str
    topics: list[str]
    sites: list[Site]  # by merit


def subject_names(paths: Sequence[Path]) -> list[str]:
    """Each file's name without its extension, or its whole path if that is what tells them apart."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("The same database is given twice.")
    stems = [path.stem for path in paths]
    return stems if len(set(stems)) == len(stems) else list(map(str, paths))


def read_subject(path: Path, name: str, topic_count: int, queries: Iterable[Suggestion] | None) -> Subject:
    """Topics come from listed pages alone, so that a site gains no breadth from what is off topic."""
    with open_database(path) as db:
        crawled = crawled_pages(db)
        listed = [page.id for page in crawled if page.is_listed]
        if len(listed) < 2:
            raise InputError(f"{path} lists {counted(len(listed), 'page')}. Run `webgrove crawl` first.")
        count = min(topic_count, max(2, len(listed) // PAGES_A_TOPIC))
        fewer = f", too few for {topic_count}" if count < topic_count else ""
        logger.info(f"{path}: finding {counted(count, 'topic')} in {counted(len(listed), 'page')}{fewer}.")
        sample = random.Random(0).sample(listed, min(SAMPLE, len(listed)))
        topics = Topics(list(load_pages(db, sample).values()), count)
        found = (topic for batch in page_batches(db, listed) for topic in topics.assign(list(batch.values())))
        assigned = dict(zip(listed, with_progress(found, "Pages assigned"), strict=True))
        suggestions = _by_site(map(Suggestion._make, anchors(db)) if queries is None else queries)
    pages = [
        SitePage(site_of(page.host), page.is_secure, page.relevance, *assigned.get(page.id, (None, 0.0)))
        for page in crawled
    ]
    return Subject(name, topics.names(), survey(pages, topics.similarities(), suggestions))


def _by_site(suggestions: Iterable[Suggestion]) -> dict[str, Counter[str]]:
    distinct = {(site_of(host), " ".join(text.casefold().split()), page) for text, host, page in suggestions}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for site, text, _ in distinct:
        counts[site][text] += 1
    return counts
