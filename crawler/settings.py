"""Scrapy's settings for any spider in this project. webgrove's spiders add their own components."""

from classifier.documents import MAX_SIZE

BOT_NAME = "webgrove"
SPIDER_MODULES = ["crawler.spiders"]
COMMANDS_MODULE = "crawler.cli.scrapy_commands"
USER_AGENT = "webgrove/0.1 (a focused crawler that builds web directories)"
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8"}

ROBOTSTXT_OBEY = True
CONCURRENT_REQUESTS = 128
RESPONSE_MAX_ACTIVE_SIZE = 100_000_000
CONNECTION_KEEPALIVE_TIMEOUT = 30

DOWNLOAD_TIMEOUT = 30
DOWNLOAD_MAXSIZE = MAX_SIZE
DOWNLOAD_VERIFY_CERTIFICATES = True
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

LOG_LEVEL = "ERROR"
LOG_FORMAT = "%(message)s"
LOG_VERSIONS: list[str] = []
DEFAULT_DROPITEM_LOG_LEVEL = "DEBUG"
WARN_ON_GENERATOR_RETURN_VALUE = False
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {"csv": "crawler.extensions.feeds.SpreadsheetExporter"}


def with_contact(agent: str, contact: str | None) -> str:
    return f"{agent.partition(' ')[0]} (+{contact})" if contact else agent
