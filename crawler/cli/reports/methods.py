"""Printing how the methods did."""

from collections.abc import Mapping

from classifier.evaluation import Evaluation
from crawler.cli.console import show, show_json, show_table

CONFUSIONS = 10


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
