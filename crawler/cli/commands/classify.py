"""`webgrove classify`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

import crawler
from classifier.errors import InputError
from crawler.cli.commands.common import db_option, json_option
from crawler.cli.console import say, show, show_json
from crawler.engine.options import Number
from crawler.messages import with_progress

if TYPE_CHECKING:
    from crawler.directory.classifying import Classification


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@db_option
@click.option("--best", is_flag=True, help="Always name the likeliest category that has examples.")
@click.option("--delay", type=Number(0), default=1.0, help="Least seconds between requests to a host.")
@json_option
@click.pass_context
def classify(
    context: click.Context, inputs: tuple[str, ...], db: Path, best: bool, delay: float, as_json: bool
) -> None:
    """Say where pages belong, without adding them to the directory.

    An INPUT is a file (HTML, PDF or text), a folder, a URL, a WARC file, a file of JSON Lines with
    `html` or `text`, or - for JSON Lines on standard input. There is one result for each page, in order.
    """
    from crawler.inputs.anything import holds_one_page, locate
    from crawler.inputs.reading import Fault

    alone = len(inputs) == 1 and holds_one_page(locate(inputs[0]))
    faults = set()
    for result in with_progress(
        crawler.Directory(db).classify(*inputs, best=best, terms=alone, delay=delay), "Pages"
    ):
        faults.add(result.fault)
        if result.fault not in (None, Fault.NO_PAGE):
            say(f"Error: {result.input}: {result.error}.")
        _print(result, as_json, alone)
    if not faults:
        raise InputError(f"There are no pages in {', '.join(inputs)}.")
    context.exit(2 if Fault.MALFORMED in faults else 1 if Fault.UNREACHABLE in faults else 0)


def _print(result: "Classification", as_json: bool, alone: bool) -> None:
    category = result.category or "(off topic)"
    if as_json:
        always = ["input", "category", "confidence", *(() if result.fault else ("url", "title"))]
        fields = vars(result).items()
        show_json(
            [{name: it for name, it in fields if name in always or (it is not None and name != "fault")}]
        )
    elif alone and not result.fault:
        show(f"Category:    {category}\nConfidence:  {result.confidence:.0%}")
        if result.excluded:
            show(f"Not listed:  {result.excluded}")
        if result.pinned:
            show("Decided by:  you")
        elif result.terms:
            show(f"Decided by:  {', '.join(result.terms)}")
        elif not result.category:
            say("--best names the nearest category all the same.")
    elif not alone:
        verdict = f"   -  ({result.error})" if result.fault else f"{result.confidence:4.0%}  {category}"
        verdict += f" (not listed: {result.excluded})" if result.excluded else ""
        show(f"{verdict:<45}  {result.input}".replace("\n", " "))


COMMANDS = [classify]
