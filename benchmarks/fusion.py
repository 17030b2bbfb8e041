"""Fan et al.'s comparison on WebKB: mean class accuracy from the text, from title and h1, and from both."""

from functools import partial
from pathlib import Path
from statistics import fmean

import click
from labelled import data_option, tasks

from classifier.evaluation import evaluate
from classifier.model import Model
from classifier.weights import parse_weights

PARTS = {"text": "title=0,h1=0", "structure": "body=0", "fused": ""}


@click.command(help=__doc__)
@data_option
def main(data: Path) -> None:
    task = next(tasks(data, "webkb"))
    for method in ("bayes-fusion", "similarity-fusion"):
        for part, weights in PARTS.items():
            fit = partial(Model.fit, tree=task.tree, method=method, weights=parse_weights(weights))
            scores = evaluate(fit, [(task.known, task.unseen)]).categories()
            print(f"{method}, {part}: {fmean(score.recall for score in scores):.1%}")


if __name__ == "__main__":
    main()
