"""Comparing methods on a user's examples, and printing how they did."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from tldextract import TLDExtract

from classifier.embedding import Table
from classifier.evaluation import Evaluation, evaluate, split, trials
from classifier.methods.base import named_weights
from classifier.model import Model
from classifier.page import DEFAULT_WEIGHTS, Section
from classifier.tables import choose_table, suggest_table
from classifier.weights import parse_weights
from crawler.console import counted, say, show, show_json, show_table, with_progress
from crawler.inputs.examples import read_examples
from crawler.store.database import open_database
from crawler.store.settings import get_setting

CONFUSIONS = 10

_domains = TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)


def set_up(
    path: Path | None, table: str | None, weights: str | None
) -> tuple[Table | None, Mapping[Section, float]]:
    """The table and weights that were asked for, or else the database's, or else the defaults."""
    saved = DEFAULT_WEIGHTS
    if path and path.exists():
        with open_database(path) as db:
            table, saved = table or get_setting(db, "table"), get_setting(db, "weights") or saved
    chosen = parse_weights(weights) if weights else named_weights(saved)
    return choose_table(table), chosen


def compare(
    source: Path, methods: Sequence[str], count: int, table: Table | None, weights: Mapping[Section, float]
) -> dict[str, Evaluation]:
    collection = read_examples(source)
    examples = collection.examples
    sites = [_domains(it.page.host).top_domain_under_public_suffix or it.page.host for it in examples]
    folds, by_site = split(examples, sites, count)
    manner = "each site kept in one" if by_site else "too few sites to keep each in one"
    say(f"Testing on {counted(len(examples), 'example')} in {len(set(folds))} folds; {manner}.")
    if advice := suggest_table([example.page for example in examples], table):
        say(advice)
    return {
        method: evaluate(
            partial(Model.fit, tree=collection.tree, method=method, table=table, weights=weights),
            with_progress(trials(examples, folds), f"Folds done with {method}"),
        )
        for method in dict.fromkeys(methods)
    }


def best_method(results: Mapping[str, Evaluation]) -> str:
    return max(results, key=lambda method: results[method].accuracy)


def print_json(results: Mapping[str, Evaluation]) -> None:
    show_json(
        {"method": method, **_figures(result), **_details(result)} for method, result in results.items()
    )


def print_tables(results: Mapping[str, Evaluation]) -> None:
    header = [
        "Method",
        "Accuracy",
        "Macro F1",
        "Path precision",
        "Path recall",
        "Calibration",
        "Fit s",
        "Page ms",
    ]
    formats = [".1%", ".1%", ".1%", ".1%", ".3f", ".1f", ".2f"]
    show_table(
        header, ([method, *map(format, _figures(it).values(), formats)] for method, it in results.items())
    )
    best = best_method(results)
    result, path = results[best], results[best].tree.path
    show(f"\nBy category, with {best}:")
    rows = ([path(id), count, *(f"{it:.0%}" for it in shares)] for id, count, *shares in result.categories())
    show_table(["Category", "Examples", "Precision", "Recall", "F1"], rows)
    if confusions := result.confusions(CONFUSIONS):
        show("\nWorst confusions:")
        show_table(
            ["Pages", "Belong in", "Were filed in"], ([pages, *map(path, pair)] for pair, pages in confusions)
        )


def _figures(result: Evaluation) -> dict[str, float]:
    precision, recall = result.hierarchical()
    figures = {
        "accuracy": result.accuracy,
        "macro_f1": result.macro_f1,
        "hierarchical_precision": precision,
        "hierarchical_recall": recall,
        "calibration_error": result.calibration_error,
        "training_seconds": result.training_seconds,
        "classifying_ms": 1000 * result.classifying_seconds,
    }
    return {name: round(figure, 4) for name, figure in figures.items()}


def _details(result: Evaluation) -> dict[str, object]:
    path = result.tree.path
    return {
        "categories": [score._asdict() | {"category": path(score.category)} for score in result.categories()],
        "confusions": [
            {"category": path(truth), "filed_in": path(answer), "pages": pages}
            for (truth, answer), pages in result.confusions(CONFUSIONS)
        ],
    }
