"""A whole crawl, for Python, `webgrove crawl` and `scrapy crawl directory` alike."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from classifier.errors import WebgroveError
from crawler.engine.options import Options
from crawler.engine.reactor import new_crawler, running, wait_for
from crawler.engine.run import Run
from crawler.engine.workers.worker import Worker
from crawler.middlewares.failures import UNREACHABLE
from crawler.spiders.directory import DirectorySpider
from crawler.store.changes import Change
from crawler.store.seeds import categories_without_examples, failed_seeds, seeds_fetched
from crawler.store.state import CONTACT
from crawler.store.status import Status, load_status

SHOWN = 8  # failed seeds in an error


@dataclass(frozen=True, slots=True)
class CrawlResult:
    db: Path
    requests: int  # made in this run
    is_spent: bool  # it was `max_pages` that ended the run
    is_out_of_time: bool  # it was `max_time`
    status: Status  # of the whole directory
    failed_seeds: dict[str, str]  # with the reason for each
    paused_hosts: dict[str, str]  # whose links wait for a later run, and why
    categories_without_examples: list[str]
    stats: dict[str, Any]  # Scrapy's
    change: Change | None = None  # what this run added, moved and dropped


def crawl(seeds: object = (), *, settings: Mapping[str, Any] | None = None, **options: object) -> CrawlResult:
    """Find pages like the seeds, and file them in the directory `db`. It blocks, and prints nothing.

    `seeds` is a file, a URL or a list of them, or URLs with their categories as pairs or a dict.
    `settings` are Scrapy's. Bad input raises InputError, and any other failure WebgroveError.
    """
    checked = Options.from_arguments({"seeds": seeds, **options})
    checked = replace(checked, chromium=(settings or {}).get("RENDER_CHROMIUM"))
    with (Worker if checked.redis or checked.worker else Run).open(checked) as run:
        crawler = new_crawler(DirectorySpider, CONTACT.get(run.db), settings)
        with running(crawler, run=run) as done:
            wait_for(done)
        failed = failed_seeds(run.db)
        paused = run.frontier.pauses()
        if checked.max_pages and not seeds_fetched(run.db)[0] and not run.is_out_of_time:
            raise _nothing_fetched(failed, paused)
        result = CrawlResult(
            checked.db,
            run.frontier.requests,
            run.is_spent,
            run.is_out_of_time,
            load_status(run.db),
            failed,
            paused,
            categories_without_examples(run.db),
            crawler.stats.get_stats(),
        )
    return replace(result, change=run.change)


def _nothing_fetched(failed: Mapping[str, str], paused: Mapping[str, str]) -> WebgroveError:
    lines = [f"Seed {url}: {reason}." for url, reason in failed.items()][:SHOWN]
    lines += [f"{host} {cause}." for host, cause in paused.items()][:SHOWN]
    if set(failed.values()) & set(UNREACHABLE):
        lines.append("If only a proxy leads out of this network, name it with --proxy or WEBGROVE_PROXY.")
    return WebgroveError("\n".join(["No seed could be fetched.", *lines]))
