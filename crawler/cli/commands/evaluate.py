"""`webgrove evaluate`"""

from pathlib import Path

import click

from classifier.methods import METHODS
from crawler.cli.commands.common import json_option
from crawler.cli.commands.learning import METHOD, examples_argument, table_option, weights_option


@click.command()
@examples_argument
@click.option("--method", "methods", type=METHOD, multiple=True, help="Repeat for several.  [default: all]")
@click.option("--folds", type=click.IntRange(2, 100), default=5, help="Parts, each tested on in turn.")
@table_option
@weights_option
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the best method's confusion matrix as PNG, SVG or PDF.",
)
@click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Take the table and the weights from this directory, which is not changed.",
)
@json_option
def evaluate(
    examples: Path,
    methods: tuple[str, ...],
    folds: int,
    table: str | None,
    weights: str | None,
    plot: Path | None,
    db: Path | None,
    as_json: bool,
) -> None:
    """Compare the methods on your own examples, by cross-validation.

    EXAMPLES is a folder tree or a file of JSON Lines, as for `webgrove train`.
    """
    from crawler.cli.reports import methods as printing
    from crawler.reports import comparison, confusion_plot

    if plot:
        confusion_plot.check(plot)
    results = comparison.compare(
        examples, methods or list(METHODS), folds, *comparison.set_up(db, table, weights)
    )
    (printing.print_json if as_json else printing.print_tables)(results)
    if plot:
        best = printing.best_method(results)
        confusion_plot.save(results[best], best, plot)


COMMANDS = [evaluate]
