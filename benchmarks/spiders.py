"""The plain Scrapy crawlers that speed.py runs: python -m benchmarks.spiders links|recipe PAGES SEEDS_JSON"""

import json
import sys
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class Links(CrawlSpider):
    """Follows links, and does nothing else."""

    name = "links"
    rules = (Rule(LinkExtractor(), callback="parse_start_url", follow=True),)

    async def start(self):
        for url in self.seeds:
            yield Request(url, priority=1)


class Recipe(Links):
    """Also files each page, with a selector a section, nltk's tokeniser and stemmer, and scikit-learn."""

    def __init__(self, **arguments):
        from nltk import PorterStemmer, TreebankWordTokenizer
        from sklearn.feature_extraction.text import HashingVectorizer
        from sklearn.linear_model import SGDClassifier
        from sqlite_utils import Database

        super().__init__(**arguments)
        stem, split = PorterStemmer().stem, TreebankWordTokenizer().tokenize
        self.hasher = HashingVectorizer(analyzer=lambda text: map(stem, split(text)), n_features=2**16)
        self.model, self.db = SGDClassifier(), Database(memory=True)

    def parse_start_url(self, response, **kwargs):
        queries = ["//title", "//h1", "//h2", "//body//*[not(self::script or self::style)]"]
        texts = [text for query in queries for text in response.xpath(f"{query}/text()").getall()]
        row = self.hasher.transform(
            [" ".join(texts + response.xpath("//meta[@name='description']/@content").getall())]
        )
        if response.url in self.seeds:
            self.model.partial_fit(row, [self.seeds[response.url]], classes=sorted({*self.seeds.values()}))
        elif hasattr(self.model, "coef_"):
            self.db["pages"].insert({"url": response.url, "category": str(self.model.predict(row)[0])})
        return []


if __name__ == "__main__":
    kind, pages, seeds = sys.argv[1], int(sys.argv[2]), dict(json.loads(sys.argv[3]))
    quiet = {"LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    process = AsyncCrawlerProcess({"CLOSESPIDER_PAGECOUNT": pages, **quiet})
    hosts = list({urlsplit(url).hostname for url in seeds})
    process.crawl({"links": Links, "recipe": Recipe}[kind], seeds=seeds, allowed_domains=hosts)
    process.start()
