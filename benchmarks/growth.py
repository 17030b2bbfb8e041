"""How well growth finds categories that were left out of the seeds, how steady it is, and what it costs.

Pages come straight from the data set, and all count as on topic. No crawl is run.
"""

import json
import lzma
import random
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import click

from classifier.extract import read_html
from classifier.growth.plan import propose
from classifier.growth.survey import Proposal, Survey
from classifier.model import Model
from classifier.page import Example, Page
from classifier.tables import choose_table
from classifier.tree import CategoryTree

HIDDEN = 8  # categories a trial, drawn from those with at least LEAST pages
LEAST = 25
SEEDS = 5  # a category
SHARE = 0.9  # of the pages, in each of two looks that are compared


@click.command(help=__doc__)
@click.option(
    "--data", type=click.Path(exists=True, path_type=Path), required=True, help="Holds wikipedia.jsonl.xz."
)
@click.option("--trials", default=6)
@click.option("--table")
def main(data: Path, trials: int, table: str | None) -> None:
    with lzma.open(data / "wikipedia.jsonl.xz", "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row["categories"]]
    pages = [read_html(row["html"], f"https://example.org{row['path']}").page for row in rows]
    truth = defaultdict(set)
    for number, row in enumerate(rows):
        for category in row["categories"]:
            truth[category].add(number)
    results = []
    for trial in range(trials):
        chance = random.Random(trial)
        hidden = chance.sample(sorted(it for it in truth if len(truth[it]) >= LEAST and "/" in it), HIDDEN)
        survey = seeded(pages, [row["categories"] for row in rows], hidden, chance, table)
        started = time.process_time()
        grown = grown_in(survey)
        cost = 1000 * (time.process_time() - started) / len(pages)
        found = fmean(best_f1(truth[category], grown) for category in hidden)
        purity = fmean(max(len(group & it) for it in truth.values()) / len(group) for group in grown)
        results.append((found, purity, len(grown), steadiness(survey, chance), cost))
        print(f"trial {trial}: {summary(results[-1])}", flush=True)
    print(f"mean:    {summary(map(fmean, zip(*results, strict=True)))}")


def summary(figures: Iterable[float]) -> str:
    return "hidden F1 {:.2f}, purity {:.2f}, {:.0f} grown, steadiness {:.2f}, {:.2f} CPU ms a page".format(
        *figures
    )


def seeded(
    pages: list[Page],
    categories: list[list[str]],
    hidden: list[str],
    chance: random.Random,
    table: str | None,
) -> Survey:
    """The directory before growth: a few examples of every category but the hidden, and the rest filed."""
    tree, examples = CategoryTree(), defaultdict(list)
    for number in chance.sample(range(len(pages)), len(pages)):
        if set(hidden).isdisjoint(categories[number]):
            examples[tree.add(categories[number][-1])].append(number)
    seeds = {id: numbers[:SEEDS] for id, numbers in examples.items()}
    pinned = {number: id for id, numbers in seeds.items() for number in numbers}
    model = Model.fit(
        [Example(pages[it], (id,)) for it, id in pinned.items()], tree, table=choose_table(table)
    )
    filed = {number: it.category for number, it in enumerate(model.classify(pages)) if number not in pinned}
    return Survey(tree, pages, filed, seeds, len(pages), table=model.table)


def grown_in(survey: Survey) -> list[set[int]]:
    def groups(proposal: Proposal) -> Iterator[set[int]]:
        yield set(proposal.members)
        for child in proposal.children:
            yield from groups(child)

    return [group for parent, proposal in propose(survey) if parent is not None for group in groups(proposal)]


def best_f1(wanted: set[int], groups: list[set[int]]) -> float:
    return max((2 * len(wanted & group) / (len(wanted) + len(group)) for group in groups), default=0)


def steadiness(survey: Survey, chance: random.Random) -> float:
    """How well the categories grown from most of the pages, shuffled, match those from another such draw."""
    seeds = [number for numbers in survey.examples.values() for number in numbers]
    draws = [seeds + chance.sample(list(survey.filed), int(SHARE * len(survey.filed))) for _ in range(2)]
    common = set(draws[0]) & set(draws[1])
    first, second = ([group & common for group in grown_from(survey, draw)] for draw in draws)
    matched = sum(len(group) * best_f1(group, second) for group in first)
    return matched / sum(map(len, first))


def grown_from(survey: Survey, numbers: list[int]) -> list[set[int]]:
    rows = {number: row for row, number in enumerate(numbers)}
    part = replace(
        survey,
        pages=[survey.pages[number] for number in numbers],
        filed={rows[number]: id for number, id in survey.filed.items() if number in rows},
        examples={id: [rows[number] for number in some] for id, some in survey.examples.items()},
    )
    return [{numbers[row] for row in group} for group in grown_in(part)]


if __name__ == "__main__":
    main()
