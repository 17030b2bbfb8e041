"""The papers' comparisons on WebKB: mean class accuracy from parts of the page, and from them together."""

from functools import partial
from pathlib import Path
from statistics import fmean

import click
from labelled import data_option, tasks

from classifier.evaluation import evaluate
from classifier.features.weights import parse_weights
from classifier.model import Model

FUSION = {"text": "title=0,h1=0", "structure": "body=0", "fused": ""}
COMPARISONS = {
    "bayes-fusion": FUSION,
    "similarity-fusion": FUSION,
    "section-ensemble": {"text": "title=0,h1=0,headings=0,description=0,keywords=0", "combined": ""},
}


@click.command(help=__doc__)
@data_option
def main(data: Path) -> None:
    task = next(tasks(data, "webkb"))
    for method, parts in COMPARISONS.items():
        for part, weights in parts.items():
            fit = partial(Model.fit, tree=task.tree, method=method, weights=parse_weights(weights))
            scores = evaluate(fit, [(task.known, task.unseen)]).categories()
            print(f"{method}, {part}: {fmean(score.recall for score in scores):.1%}")


if __name__ == "__main__":
    main()
