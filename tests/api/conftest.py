import pytest

import crawler
from tests.conftest import Crawled
from tests.corpus import add_section


@pytest.fixture
def seeds(site):
    for topic, count in [("birds", 20), ("trains", 20), ("money", 15)]:
        add_section(site, topic, count, also=[("/money/0", "Loans")])
    return {site.url(f"/{it}/{n}"): f"Hobbies/{it.title()}" for it in ("birds", "trains") for n in (0, 7)}


@pytest.fixture
def run(seeds, tmp_path):
    """Crawls the whole site in this process."""

    def run(**options):
        usual = {
            "db": tmp_path / "directory.db",
            "hosts": "127.0.0.1",
            "delay": 0,
            "min_score": 0,
            "growth": 0,
        }
        result = crawler.crawl(seeds, **usual | options)
        crawled = Crawled(result.db)
        crawled.result = result
        return crawled

    return run
