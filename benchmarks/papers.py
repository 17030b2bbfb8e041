"""The papers' comparisons on WebKB: mean class accuracy from parts of the page, and from them together."""

import random
from functools import partial
from pathlib import Path
from statistics import fmean

import click
from labelled import data_option, examples_of, first_of_each, rows

from classifier.evaluation import evaluate
from classifier.features.weights import parse_weights
from classifier.model import Model
from classifier.page import Example

PAGES = 200  # of a class to learn from, as in Fan et al.; WebKB has fewer of departments and staff
FUSION = {"text": "title=0,h1=0", "structure": "body=0", "fused": ""}
COMPARISONS = {
    "bayes-fusion": FUSION,
    "similarity-fusion": FUSION,
    "section-ensemble": {"text": "title=0,h1=0,headings=0,description=0,keywords=0", "combined": ""},
}


def draw(examples: list[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Examples to learn from, and as many to test on."""
    both = first_of_each(random.Random(seed).sample(examples, len(examples)), 2 * PAGES)
    return both[::2], both[1::2]


@click.command(help=__doc__)
@data_option
@click.option("--draws", default=5, type=click.IntRange(1), help="How many random samples to average over.")
def main(data: Path, draws: int) -> None:
    tree, examples = examples_of(rows(data, "webkb"))
    splits = [draw(examples, seed) for seed in range(draws)]
    for method, parts in COMPARISONS.items():
        for part, weights in parts.items():
            fit = partial(Model.fit, tree=tree, method=method, weights=parse_weights(weights))
            runs = [{it.category: it.recall for it in evaluate(fit, [each]).categories()} for each in splits]
            means = [fmean(run.values()) for run in runs]
            classes = sorted(f"{it.name} {fmean(run[it.id] for run in runs):.0%}" for it in tree)
            print(f"{method}, {part}: {fmean(means):.1%} ({min(means):.1%} to {max(means):.1%})")
            print(f"    {', '.join(classes)}", flush=True)


if __name__ == "__main__":
    main()
