"""From a page's sections to the item's title and description, and to the weighted features that file it."""

from classifier.extract.summary import wording_of
from crawler.items import PageItem
from crawler.spiders.directory import Component


class SectionsPipeline(Component):
    def process_item(self, item: PageItem) -> PageItem:
        if page := item.page:
            visit = item.visit
            template = self.run.deduplicator.template(visit.candidate.host)
            visit.wording = wording_of(page, visit.byline, template.blocks)
            item.fill(url=page.url, title=visit.wording.title, description=visit.wording.description)
            # Most pages are off topic, and these features cost more than all the others together.
            if self.run.refit and visit.admitting and not visit.excluded:
                (item.features,) = self.run.refit.models.model.features([page])
        return item
