"""Accuracy and CPU time of each method on ten public tasks, beside TF-IDF with scikit-learn's LinearSVC."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

import click
from labelled import Task, data_option, tasks
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from classifier.evaluation import evaluate
from classifier.methods import METHODS
from classifier.model import Model
from classifier.page import Page, Section
from classifier.tables import open_table

SETS = ["wikipedia", "dmoz", "headlines-zh", "sentences-ru", "webkb"]
RIVAL = "LinearSVC"


def text_of(page: Page) -> str:
    return f"{page.sections[Section.TITLE]} {page.sections[Section.BODY]}"


def rival(task: Task) -> str:
    unspaced = "-zh" in task.name
    options = {"analyzer": "char", "ngram_range": (1, 2)} if unspaced else {"stop_words": "english"}
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True, **options), LinearSVC(class_weight="balanced"))
    texts, labels = zip(*((text_of(it.page), id) for it in task.known for id in it.categories), strict=True)
    start = time.process_time()
    model.fit(texts, labels)
    fitted = time.process_time()
    answers = model.predict([text_of(example.page) for example in task.unseen])
    each = (time.process_time() - fitted) / len(answers)
    accuracy = fmean(answer in it.categories for answer, it in zip(answers, task.unseen, strict=True))
    return f"{accuracy:.1%}, {fitted - start:.1f} s, {1000 * each:.1f} ms"


def ours(task: Task, method: str, table: str) -> str:
    fit = partial(Model.fit, tree=task.tree, method=method, table=open_table(table))
    result = evaluate(fit, [(task.known, task.unseen)])
    precision, recall = result.hierarchical()
    unstopped = replace(result, answers=[it._replace(filed=it.best) for it in result.answers]).hierarchical()
    return (
        f"{result.accuracy:.1%}, {result.training_seconds:.1f} s, {1000 * result.classifying_seconds:.1f} ms;"
        f" calibration error {result.calibration_error:.3f};"
        f" path precision {precision:.1%}, recall {recall:.1%}"
        f" (never stopping at a parent, {unstopped[0]:.1%} and {unstopped[1]:.1%})"
    )


@click.command(help=__doc__)
@data_option
@click.option("--set", "sets", multiple=True, default=SETS, help="Any .jsonl.xz file of labelled pages.")
@click.option("--method", "methods", multiple=True, default=[RIVAL, *METHODS])
@click.option("--table", default="english")
def main(data: Path, sets: list[str], methods: list[str], table: str) -> None:
    for name in sets:
        for task in tasks(data, name):
            for method in methods:
                figures = rival(task) if method == RIVAL else ours(task, method, table)
                print(f"{task.name} ({len(task.known):,}), {method}: {figures}", flush=True)


if __name__ == "__main__":
    main()
