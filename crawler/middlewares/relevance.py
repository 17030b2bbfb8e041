"""Judges each page, scores its links, and prunes those below `min_score`. It writes nothing."""

from scrapy import Request
from scrapy.http import Response

from classifier.extract.listings import LISTING, is_listing
from crawler.engine.seeding import pages_behind
from crawler.items import PRUNED, Candidate, Visit
from crawler.spiders.directory import Component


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
        if not visit.excluded and is_listing(page):
            visit.excluded = LISTING
        if visit.candidate.is_seed:
            visit.listing = pages_behind(page, visit.excluded)
        if self.run.refit is None:
            return self.run.frontier.follow(visit, 0)  # which keeps the links for the first model
        models, focus = self.run.refit
        relevances = models.topic.relevances([page])
        visit.relevance = float(relevances.max())
        (visit.admitting,) = models.topic.admitting(relevances, models.min_relevance)
        return self.run.frontier.follow(visit, *focus.pursued(relevances))
