"""webgrove from Python: `crawl` builds a directory, and `Directory` reads, classifies with and edits one."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crawler.directory.api import Directory
    from crawler.discovery.finding import discover
    from crawler.engine.runner import crawl

__all__ = ["Directory", "crawl", "discover"]

# Nothing is printed unless the program sets up logging.
for _name in ("classifier", "crawler", "scrapy", "twisted"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


def __getattr__(name: str) -> Any:
    """Scrapy takes a second to import, which most commands are spared."""
    homes = {
        "Directory": "crawler.directory.api",
        "crawl": "crawler.engine.runner",
        "discover": "crawler.discovery.finding",
    }
    if name not in homes:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(homes[name]), name)
