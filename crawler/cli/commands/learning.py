"""The options of the commands that learn from examples."""

from pathlib import Path

import click

from classifier.methods import METHODS

METHOD = click.Choice(list(METHODS))

examples_argument = click.argument("examples", type=click.Path(exists=True, allow_dash=True, path_type=Path))
table_option = click.option(
    "--table", help="The embedding table: english, multilingual, none or a model2vec folder."
)
weights_option = click.option("--weights", help="Section weights, such as title=6,body=1.")
