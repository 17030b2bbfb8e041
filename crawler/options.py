"""The options of a crawl, defined once for `webgrove crawl` and `scrapy crawl directory`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import click

from classifier.errors import InputError
from crawler.commands.common import DEFAULT_DB

MIN_SCORE = 0.005  # about one hit in two hundred requests; more ends crawls sooner, and misses more
MIN_RELEVANCE_HELP = "Raise it for a shorter, surer list. Remembered.  [default: 0.5]"


class Number(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a number.", param, ctx)
        return float(number)


PARAMETERS: list[click.Parameter] = [
    click.Argument(["seeds"], nargs=-1),
    click.Option(
        ["--db"],
        type=click.Path(dir_okay=False, path_type=Path),
        default=DEFAULT_DB,
        help="The file that holds everything. Running again continues it.",
    ),
    click.Option(["--max-pages"], type=click.IntRange(0), default=1000, help="Requests in this run."),
    click.Option(
        ["--hosts"],
        help="Only these hosts and their subdomains, comma-separated, or `any`. Remembered.",
    ),
    click.Option(["--delay"], type=Number(0), default=1.0, help="Least seconds between requests to a host."),
    click.Option(
        ["--min-score"], type=Number(0, 1), default=MIN_SCORE, help="Links that score lower are not fetched."
    ),
    click.Option(
        ["--topic"], help="A name or a sentence for what is wanted. Bare URLs are then only starts."
    ),
    click.Option(["--min-relevance"], type=Number(0, 1), help=MIN_RELEVANCE_HELP),
    click.Option(["--focus"], help="Categories to pursue, comma-separated.  [default: the whole tree]"),
    click.Option(["--method"], help="The classification method.  [default: the database's, or linear]"),
    click.Option(["--table"], help="The embedding table: english, multilingual, none or a model2vec folder."),
    click.Option(["--weights"], help="Section weights, such as title=6,body=1."),
    click.Option(["--growth"], type=Number(0), default=1.0, help="How eagerly categories grow; 0 is never."),
    click.Option(["--contact"], envvar="WEBGROVE_CONTACT", help="A URL or address for the user agent."),
    click.Option(["--redis"], help="The URL of the server that workers share."),
    click.Option(["--worker"], help="This worker's place among them, such as 2/8."),
]


@dataclass(frozen=True, slots=True, repr=False)  # no repr, since `redis` may hold a password
class Options:
    seeds: tuple[str, ...]
    db: Path
    max_pages: int
    hosts: str | None
    delay: float
    min_score: float
    topic: str | None
    min_relevance: float | None
    focus: str | None
    method: str | None
    table: str | None
    weights: str | None
    growth: float
    contact: str | None
    redis: str | None
    worker: str | None

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, object]) -> Self:
        """Check and convert a spider's `-a` arguments by the same rules as the command line."""
        names = [str(parameter.name) for parameter in PARAMETERS]
        given = {name.replace("-", "_"): value for name, value in arguments.items()}
        if unknown := sorted(given.keys() - set(names)):
            raise InputError(f"There is no option {unknown[0]!r}. The options are: {', '.join(names)}.")
        seeds = [str(given.pop("seeds"))] if "seeds" in given else []
        words = [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]
        try:
            context = click.Command("crawl", params=PARAMETERS).make_context("crawl", [*words, "--", *seeds])
        except click.BadParameter as error:
            raise InputError(f"{error.param and error.param.name}: {error.message}") from None
        return cls(**context.params)
