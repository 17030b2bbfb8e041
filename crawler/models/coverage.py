"""How broadly each site covers a directory's subject. This ranks sites wherever they are ranked."""

import random
from collections import Counter
from collections.abc import Mapping

from classifier.reports.sites.site import Site, SitePage, survey
from classifier.reports.sites.topics import Topics
from classifier.sites import site_of
from crawler.messages import with_progress
from crawler.store.companions import Crawled
from crawler.store.database import Database
from crawler.store.pages import load_pages, page_batches

TOPICS = 50
SAMPLE = 2_000  # pages that the topics are fitted on; the others are only assigned to them
PAGES_A_TOPIC = 5  # with fewer, every page would be a topic, and breadth would only count pages


def topic_count(listed: int, most: int = TOPICS) -> int:
    return min(most, max(2, listed // PAGES_A_TOPIC))


def coverage(
    db: Database,
    crawled: list[Crawled],
    most: int = TOPICS,
    suggestions: Mapping[str, Counter[str]] | None = None,
) -> tuple[Topics, list[Site]]:
    """Topics come from on-topic pages alone, so that a site gains no breadth from what is off topic."""
    listed = [page.id for page in crawled if page.is_listed]
    sample = random.Random(0).sample(listed, min(SAMPLE, len(listed)))
    topics = Topics(list(load_pages(db, sample).values()), topic_count(len(listed), most))
    found = (topic for batch in page_batches(db, listed) for topic in topics.assign(list(batch.values())))
    assigned = dict(zip(listed, with_progress(found, "Pages assigned"), strict=True))
    pages = [
        SitePage(site_of(page.host), page.is_secure, page.relevance, *assigned.get(page.id, (None, 0.0)))
        for page in crawled
    ]
    return topics, survey(pages, topics.similarities(), suggestions or {})
