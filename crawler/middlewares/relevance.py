"""Judges each page, scores its links, and prunes those below `min_score`. It writes nothing."""

from scrapy import Request
from scrapy.http import Response

from classifier.extract.listings import LISTING, is_listing
from classifier.page import Link, Page
from classifier.relevance.focus import Focus
from crawler.engine.seeding import pages_behind
from crawler.items import FOREIGN, NOINDEX, PRUNED, Candidate, Visit
from crawler.models.fitted import Models
from crawler.spiders.directory import Component

CANONICAL_SCORE = 0.3


class RelevanceMiddleware(Component):
    def process_response(self, request: Request, response: Response) -> Response:
        if (visit := request.meta.get("visit")) and visit.page:
            with self.spider.guard():
                links, stats = self.judge(visit), self.spider.crawler.stats
                stats.inc_value("relevance/links_scored", len(links))
                stats.inc_value("relevance/links_pruned", sum(link.state == PRUNED for link in links))
        return response

    def judge(self, visit: Visit) -> list[Candidate]:
        """Judge a page by its own text, and return its links with their scores."""
        page = self.run.deduplicator.strip(visit)
        if visit.excluded in (None, NOINDEX) and is_listing(page):
            visit.is_hub, visit.excluded = True, visit.excluded or LISTING
        if visit.candidate.is_seed:
            visit.listing = pages_behind(page, visit.excluded)
        # Before the first model, the frontier keeps the links to be scored by it.
        links = self.run.frontier.follow(
            visit, self._judge(visit, page, *self.run.refit) if self.run.refit else 0
        )
        # If this page is a copy, its original is to be listed instead.
        if visit.canonical and (visit.admitting or visit.candidate.is_seed):
            self.run.frontier.add_links(
                visit.candidate, [Link(visit.canonical, "(canonical)")], CANONICAL_SCORE
            )
        return links

    def _judge(self, visit: Visit, page: Page, models: Models, focus: Focus) -> float:
        """Returns the page's relevance to the categories that are pursued."""
        relevances = models.topic.relevances([page])
        visit.relevance = float(relevances.max())
        (visit.admitting,) = models.topic.admitting(relevances, models.min_relevance)
        if visit.admitting and not visit.excluded and models.is_foreign(page):
            visit.excluded = FOREIGN
        return focus.pursued(relevances)[0]
