"""The options of a crawl, defined once for Python, `webgrove crawl` and `scrapy crawl directory`."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import click

from classifier.errors import InputError
from classifier.relevance import MIN_SCORE, ON_TOPIC

if TYPE_CHECKING:
    from crawler.inputs.seeds.seed import Seed

DEFAULT_DB = "directory.db"
PROXY_HELP = "Send every request through this HTTP proxy. Also WEBGROVE_PROXY."
MIN_RELEVANCE_HELP = f"Raise it for a shorter, surer list. Remembered.  [default: {ON_TOPIC}]"


class Number(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a number.", param, ctx)
        return float(number)


class Duration(Number):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        text = re.sub(r"\s|(?<=[hms])[a-z]+|(?<=d)ays?", "", str(value).lower())
        if not re.fullmatch(r"(?:\d+(?:\.\d+)?[dhms])+|\d+(?:\.\d+)?", text):
            self.fail(f"{value!r} is no length of time. Expected one like 90s, 30m or 1h30m.", param, ctx)
        units = {"d": 86_400, "h": 3_600, "m": 60, "s": 1, "": 1}
        return sum(float(number) * units[unit] for number, unit in re.findall(r"([\d.]+)([dhms]?)", text))


def _joined(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> str | None:
    return " ".join(values) if values else None


PARAMETERS: list[click.Parameter] = [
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
    *(
        click.Option([name], multiple=True, callback=_joined, metavar="PATTERN", help=f"{text} Remembered.")
        for name, text in [
            ("--include", "Follow only URLs like this, such as '*/docs/*'. Repeatable."),
            ("--exclude", "Never request URLs like this. Repeatable."),
        ]
    ),
    click.Option(
        ["--language"], help="List only pages in these languages, such as en,de, or `any`. Remembered."
    ),
    click.Option(
        ["--max-time"], type=Duration(0), metavar="TIME", help="Make no request after this long, such as 30m."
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
    click.Option(
        ["--entries"],
        type=click.Choice(["pages", "sites"]),
        help="List pages, or each site once under its front page. Remembered.  [default: pages]",
    ),
    click.Option(
        ["--render"],
        type=click.Choice(["auto", "always", "never"]),
        help="Run pages' scripts in Chromium; auto does so for empty ones. Remembered.  [default: auto]",
    ),
    click.Option(["--contact"], help="A URL or address for the user agent. Remembered."),
    click.Option(
        ["--warc"],
        type=click.Path(dir_okay=False, path_type=Path),
        help="Also add every response to this WARC file.",
    ),
    click.Option(["--proxy"], help=PROXY_HELP),
    click.Option(["--redis"], help="The URL of the server that workers share."),
    click.Option(["--worker"], help="This worker's place among them, such as 2/8."),
]


@dataclass(frozen=True, slots=True, repr=False)  # no repr, since URLs may hold passwords
class Options:
    seeds: "tuple[str | Seed, ...]"
    db: Path
    max_pages: int
    hosts: str | None
    include: str | None
    exclude: str | None
    language: str | None
    max_time: float | None
    delay: float
    min_score: float
    topic: str | None
    min_relevance: float | None
    focus: str | None
    method: str | None
    table: str | None
    weights: str | None
    growth: float
    entries: str | None
    render: str | None
    contact: str | None
    warc: Path | None
    proxy: str | None
    redis: str | None
    worker: str | None
    chromium: str | None = None  # from the setting RENDER_CHROMIUM

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, object]) -> Self:
        """Check and convert Python's values, or a spider's `-a` arguments, as the command line would."""
        names = [str(parameter.name) for parameter in PARAMETERS]
        given = {name.replace("-", "_"): value for name, value in arguments.items() if value is not None}
        seeds = tuple(_seeds(given.pop("seeds", ())))
        if unknown := sorted(given.keys() - set(names)):
            raise InputError(
                f"There is no option {unknown[0]!r}. The options are: seeds, {', '.join(names)}."
            )
        words = [f"--{name.replace('_', '-')}={_as_typed(value)}" for name, value in given.items()]
        try:
            context = click.Command("crawl", params=PARAMETERS).make_context("crawl", words)
        except click.BadParameter as error:
            raise InputError(f"{error.param and error.param.name}: {error.message}") from None
        return cls(seeds, **context.params)


def _as_typed(value: object) -> str:
    if isinstance(value, timedelta):
        return str(value.total_seconds())
    if isinstance(value, Mapping):
        return ",".join(f"{name}={number}" for name, number in value.items())
    return ",".join(map(str, value)) if isinstance(value, list | tuple | set) else str(value)


def _seeds(given: object) -> "Iterator[str | Seed]":
    from crawler.inputs.seeds.seed import Seed

    many = given.items() if isinstance(given, Mapping) else given
    for number, seed in enumerate(
        [many] if isinstance(many, str) or not isinstance(many, Iterable) else many, 1
    ):
        match seed:
            case Seed():
                yield seed
            case str() | Path():
                yield str(seed.absolute() if isinstance(seed, Path) else seed)
            case (str() | None as url, str() as category):
                yield Seed.typed(f"Seed {number}", url or "", category)
            case _:
                raise InputError(f"Seed {number} is {seed!r:.60}. Expected a URL, a file or (URL, category).")
