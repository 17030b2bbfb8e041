"""Scrapy's settings. `-s NAME=VALUE` overrides any of them."""

from classifier.documents import MAX_SIZE

BOT_NAME = "webgrove"
SPIDER_MODULES = ["crawler.spiders"]
COMMANDS_MODULE = "crawler.scrapy_commands"
SCHEDULER = "crawler.scheduler.FrontierScheduler"
USER_AGENT = "webgrove/0.1 (a focused crawler that builds web directories)"
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8"}

DOWNLOADER_MIDDLEWARES = {
    # Below the decompressor, which responses pass first.
    "crawler.middlewares.relevance.RelevanceMiddleware": 530,
    "crawler.middlewares.reading.ReadingMiddleware": 540,
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
    "scrapy.downloadermiddlewares.uriuserinfo.UriUserInfoMiddleware": None,
}
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}  # they sort requests that spiders yield, and ours yield none
ITEM_PIPELINES = {
    "crawler.pipelines.sections.SectionsPipeline": 100,
    "crawler.pipelines.classify.ClassifyPipeline": 200,
    "crawler.pipelines.store.StorePipeline": 900,
}
EXTENSIONS = {"crawler.progress.Progress": 0, "scrapy.extensions.logstats.LogStats": None}

# The frontier sees to robots.txt, delays, redirects and retries, so that all of them count and last.
ROBOTSTXT_OBEY = False
REDIRECT_ENABLED = False
METAREFRESH_ENABLED = False
RETRY_ENABLED = False
CONCURRENT_REQUESTS = 128
RESPONSE_MAX_ACTIVE_SIZE = 100_000_000
REACTOR_THREADPOOL_MAXSIZE = 32  # for name look-ups
CONNECTION_KEEPALIVE_TIMEOUT = 30

DOWNLOAD_TIMEOUT = 30
DOWNLOAD_MAXSIZE = MAX_SIZE
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_HANDLERS = {"data": None, "file": None, "ftp": None, "s3": None}
TWISTED_DNS_RESOLVER = "crawler.resolver.PublicResolver"
HTTPPROXY_ENABLED = False  # a proxy would look names up itself, past the resolver's guard
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

LOG_LEVEL = "ERROR"
LOG_FORMAT = "%(message)s"
LOG_VERSIONS: list[str] = []
DEFAULT_DROPITEM_LOG_LEVEL = "DEBUG"
WARN_ON_GENERATOR_RETURN_VALUE = False
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {"csv": "crawler.pipelines.feed.SpreadsheetExporter"}
