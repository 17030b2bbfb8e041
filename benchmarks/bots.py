"""CPU time and peak memory of `webgrove bots` on a long log, or how well its cut-off suits other traffic.

For the first, a real log is repeated, under new addresses each time, until it has the wanted number of lines.
For the second, one part of it teaches the model and another is judged, with some clients left out of both.
"""

import lzma
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import IO

import click
import numpy as np

from classifier.reports.bots.evaluation import evaluate
from classifier.reports.bots.labels import Claim, claims
from classifier.reports.bots.traffic import Column, Traffic
from classifier.reports.bots.visits import Visits
from crawler.cli.commands.bots import CUTOFF
from crawler.reports.bots.logs import read_logs


def time_command(original: list[str], log: IO[str], lines: int) -> None:
    repeated = (f"2001:db8:{copy:x}::{line}" for copy in count() for line in original)
    log.writelines(islice(repeated, lines))
    log.flush()
    command = [sys.executable, "-m", "crawler", "bots", log.name, "--json"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{lines:,} lines: {usage.ru_utime + usage.ru_stime:.1f} CPU s, {usage.ru_maxrss / 1024:.0f} MB")


def variants(traffic: Traffic) -> Iterator[tuple[str, Column, Column]]:
    """Names, each with the requests to learn from and those to judge."""
    times, clients = traffic.requests["time"], traffic.requests["client"]
    early, is_bot = times < np.median(times), (claims(traffic) > Claim.UNKNOWN)[clients]
    lots = np.random.default_rng(0).random(len(traffic.clients))[clients]
    yield "the first half teaches", early, ~early
    yield "the second half teaches", ~early, early
    yield "one day teaches", early & (times > np.median(times) - 24 * 3600), ~early
    yield "a tenth of the clients teach", early & (lots < 0.1), ~early
    for name, kept in {
        "a third of the bots": ~is_bot | (lots < 1 / 3),
        "a third of the people": is_bot | (lots < 1 / 3),
        "no client that got an error": ~np.isin(clients, clients[traffic.requests["status"] >= 400]),
    }.items():
        yield name, early & kept, ~early & kept


def compare_cutoffs(traffic: Traffic) -> None:
    for name, *halves in variants(traffic):
        parts = (replace(traffic, requests=traffic.requests[kept]) for kept in halves)
        training, visits = (Visits.of(part, claims(part)) for part in parts)
        result = evaluate(visits, training, CUTOFF)[0]
        rows = np.flatnonzero(visits.is_example)
        share = np.average(visits.is_bot[rows], weights=visits.weights(rows))
        best = max(2 * bots / (1 + bots + people * (1 - share) / share) for people, bots in result.roc)
        print(
            f"{name} ({share:.0%} bots): F1 {result.f1:.3f}, at the best cut-off {best:.3f};"
            f" AUC {result.auc:.3f}"
        )


@click.command(help=__doc__)
@click.option(
    "--data", type=click.Path(exists=True, path_type=Path), required=True, help="Holds access.log.xz."
)
@click.option("--lines", default=1_000_000)
@click.option("--cutoffs", is_flag=True, help="Compare the default cut-off with the best, instead of timing.")
def main(data: Path, lines: int, cutoffs: bool) -> None:
    with lzma.open(data / "access.log.xz", "rt", encoding="utf-8") as file:
        original = list(file)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as log:
        if cutoffs:
            log.writelines(original)
            log.flush()
            compare_cutoffs(read_logs([Path(log.name)]))
        else:
            time_command(original, log, lines)


if __name__ == "__main__":
    main()
