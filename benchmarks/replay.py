"""The real crawl, less Scrapy and the network: quick, and the same every time."""

from collections import deque
from itertools import count

from classifier.junk import junk_reason
from crawler.crawl import Crawl
from crawler.frontier.robots import Inquiry
from crawler.options import Options
from crawler.seeds import Seed
from crawler.store.database import memory_database
from crawler.store.frontier import Entry
from crawler.visit import Visit

BATCH = 4  # answers that arrive together


def replay(web, task, budget, *, db=None, link_model=None, stop=lambda url: False, **options):
    """The URLs in the order requested, and those listed at the end."""
    seeds = [*(Seed(url, path) for url, path in task.examples.items()), *map(Seed, task.starts)]
    arguments = {"max_pages": budget, "delay": 0, "growth": 0, "hosts": "test", **options}
    db, ticks = db or memory_database(), count(1e6, 1e-6)
    crawl = Crawl(db, Options.from_arguments(arguments), seeds, clock=ticks.__next__, link_model=link_model)
    frontier, order, under_way = crawl.frontier, [], deque()
    while True:
        crawl.advance()
        while request := frontier.next():
            if isinstance(request, Inquiry):
                frontier.answered_robots(request, Visit(Entry(0, 0, "", ""), "", status=404), b"")
            else:
                under_way.append(request)
                order.append(web.find(request.url))
                if stop(order[-1]):
                    return order, set()
        if not under_way and crawl.wait() is None:
            break
        visits = [_visit(web, crawl, under_way.popleft()) for _ in range(min(BATCH, len(under_way)))]
        crawl.classify(visits)
        crawl.store(visits)
    crawl.finish()
    return order, {web.find(url) for (url,) in db.execute("select url from directory")}


def _visit(web, crawl, entry):
    visit = Visit(entry, entry.url, status=404, reason="HTTP 404")
    if document := web.document(entry.url):
        visit = Visit(entry, entry.url, status=200, page=document.page, excluded=junk_reason(document))
        crawl.assess(visit)
    crawl.frontier.answered(visit)
    return visit
