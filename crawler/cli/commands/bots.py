"""`webgrove bots`: which visitors in an access log are robots."""

from pathlib import Path

import click

from crawler.cli.commands.common import json_option
from crawler.engine.options import Number

CUTOFF = 0.4  # the paper's; lower finds more bots and accuses more people

LOG = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)


@click.command()
@click.argument("logs", metavar="LOG...", nargs=-1, required=True, type=LOG)
@click.option("--train", multiple=True, type=LOG, help="Learn from this log instead of LOG. May be repeated.")
@click.option("--method", type=click.Choice(["boosting", "fuzzy", "tree"]), default="boosting")
@click.option(
    "--cutoff",
    type=Number(0, 1, min_open=True),
    default=CUTOFF,
    help="The score from which a visit is a bot's.",
)
@click.option("--all", "every_visit", is_flag=True, help="List every visit, not only the largest.")
@click.option("--rules", is_flag=True, help="Print the fuzzy rules instead of verdicts.")
@click.option("--evaluate", is_flag=True, help="Compare the methods on the bots that announce themselves.")
@json_option
def bots(
    logs: tuple[Path, ...],
    train: tuple[Path, ...],
    method: str,
    cutoff: float,
    every_visit: bool,
    rules: bool,
    evaluate: bool,
    as_json: bool,
) -> None:
    """Find the robots in an access log, disguised ones too.

    LOG is in the common or combined format, plain or gzip; - is standard input. Several are read as one.
    """
    if rules and evaluate:
        raise click.UsageError("Give --rules or --evaluate, not both.")

    from crawler.cli.reports import bots as report
    from crawler.reports.bots import tasks

    if evaluate:
        report.show_evaluation(tasks.evaluate_logs(logs, train, cutoff), as_json)
    elif rules:
        report.show_rules(*tasks.learn_rules(train or logs, cutoff), as_json)
    else:
        for_people = report.show_verdicts if every_visit else report.show_summary
        (report.show_verdicts_json if as_json else for_people)(tasks.judge_logs(logs, train, method, cutoff))


COMMANDS = [bots]
