"""The real crawl, less Scrapy's engine and the network: quick, and the same every time."""

from collections import deque
from functools import partial
from itertools import count
from multiprocessing import get_context

from classifier.extract.junk import junk_reason
from classifier.page import Link, Place
from crawler.engine.options import Options
from crawler.engine.run import Run
from crawler.frontier.robots import RobotsRequest
from crawler.inputs.seeds.seed import Seed
from crawler.items import Candidate, PageItem, Visit
from crawler.middlewares.relevance import RelevanceMiddleware
from crawler.pipelines.classify import ClassifyPipeline
from crawler.pipelines.sections import SectionsPipeline
from crawler.pipelines.store import StorePipeline
from crawler.store.database import memory_database

BATCH = 4  # answers that arrive together
SITEMAP = "/sitemap.xml"

_JOBS = []


def replay(
    web, task, budget, *, db=None, link_model=None, stop=lambda url, run: False, sitemaps=False, **options
):
    """The URLs in the order requested, and those listed at the end."""
    seeds = [*(Seed(url, path) for url, path in task.examples.items()), *map(Seed, task.starts)]
    arguments = {"max_pages": budget, "delay": 0, "growth": 0, "hosts": "test", **options}
    db, ticks = db or memory_database(), count(1e6, 1e-6)
    run = Run(db, Options.from_arguments(arguments), seeds, clock=ticks.__next__, link_model=link_model)
    frontier, order, under_way = run.frontier, [], deque()
    while True:
        run.advance()
        while request := frontier.next():
            if isinstance(request, RobotsRequest):
                rules = f"Sitemap: {SITEMAP}" if sitemaps else ""
                frontier.answered_robots(
                    request, Visit(Candidate(0, 0, "", ""), "", status=200), rules.encode()
                )
            else:
                under_way.append(request)
                order.append(web.find(request.url))
                if stop(order[-1], run):
                    return order, set()
        if not under_way and run.wait() is None:
            break
        visits = [_visit(web, run, under_way.popleft()) for _ in range(min(BATCH, len(under_way)))]
        items = [SectionsPipeline(run).process_item(PageItem(visit)) for visit in visits]
        ClassifyPipeline(run).process_batch(items)
        StorePipeline(run).process_batch(items)
    run.finish().result()
    return order, {web.find(url) for (url,) in db.execute("select url from directory")}


def _visit(web, run, candidate):
    visit = Visit(candidate, candidate.url, status=404, reason="HTTP 404")
    if candidate.is_sitemap:
        urls = sorted(url for url in web.urls if url.startswith(candidate.url.removesuffix(SITEMAP) + "/"))
        visit = Visit(
            candidate, candidate.url, status=200, listing=[Link(url, place=Place.LIST) for url in urls]
        )
    elif document := web.document(candidate.url):
        visit = Visit(
            candidate, candidate.url, status=200, page=document.page, excluded=junk_reason(document)
        )
        RelevanceMiddleware(run).judge(visit)
    run.frontier.answered(visit)
    return visit


def in_parallel(work, items):
    """Worker processes inherit both, since a web is too large to send."""
    _JOBS[:] = [partial(work, it) for it in items]
    with get_context("fork").Pool() as pool:
        return pool.map(_do, range(len(_JOBS)), chunksize=1)


def _do(number):
    return _JOBS[number]()
