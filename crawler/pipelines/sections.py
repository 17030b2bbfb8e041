"""From a page's sections to the item's title and description, and to the weighted features that file it."""

from classifier.extract.junk import describe
from crawler.items import PageItem
from crawler.spiders.directory import Component


class SectionsPipeline(Component):
    def process_item(self, item: PageItem) -> PageItem:
        if page := item.page:
            item.fill(url=page.url, title=page.title or page.url, description=describe(page))
            # Most pages are off topic, and these features cost more than all the others together.
            if self.run.refit and item.visit.admitting and not item.visit.excluded:
                (item.features,) = self.run.refit.models.model.features([page])
        return item
