"""`webgrove sites`: which whole sites cover the subject broadly."""

from pathlib import Path

import click

from classifier.errors import InputError
from crawler.cli.commands.common import json_option
from crawler.cli.console import say, show
from crawler.engine.options import DEFAULT_DB

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option(
    "--db",
    "paths",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    default=[DEFAULT_DB],
    help="The file that holds the directory. Repeat it for several subjects.",
)
@click.option("--topics", type=click.IntRange(2, 500), default=50, help="How many topics to find.")
@click.option("--min-topics", type=click.IntRange(0), default=2, help="A candidate has top pages in so many.")
@click.option("--by-topic", is_flag=True, help="Add a table of the best sites' pages in each topic.")
@click.option("--labels", type=FILE, help="Learn from a CSV file with the columns site,useful.")
@click.option("--queries", type=FILE, help="A CSV file with the columns query,url, instead of link texts.")
@click.option("--evaluate", is_flag=True, help="Print only precision and recall by confidence.")
@json_option
def sites(
    paths: tuple[Path, ...],
    topics: int,
    min_topics: int,
    by_topic: bool,
    labels: Path | None,
    queries: Path | None,
    evaluate: bool,
    as_json: bool,
) -> None:
    """Rank whole sites by how broadly they cover the subject."""
    if evaluate and not labels:
        raise click.UsageError("--evaluate needs --labels.")
    if queries and not labels:
        say("Queries count only in learning from --labels; this ranking is by breadth and relevance.")

    from classifier.reports.sites.usefulness import Usefulness, validate
    from crawler.cli.reports import sites as report
    from crawler.reports.sites import inputs, ranking
    from crawler.reports.sites.subjects import read_subject, subject_names

    names = subject_names(paths)
    known = inputs.read_labels(labels, names) if labels else {}
    asked = inputs.read_queries(queries, names) if queries else {}
    subjects = [
        read_subject(path, name, topics, asked.get(name)) for path, name in zip(paths, names, strict=True)
    ]
    examples = ranking.labelled_candidates(subjects, known, min_topics)
    if evaluate:
        report.show_validation(validate(examples), as_json)
        return
    model = Usefulness(examples) if labels else None
    for subject in subjects:
        ranked = ranking.rank(subject, min_topics, model, known)
        if as_json:
            report.show_ranking_json(subject, ranked)
        else:
            report.show_ranking(subject, ranked, by_topic)
            show()
    if model and not as_json:
        try:
            report.show_validation(validate(examples), as_json)
        except InputError as error:
            say(f"Not validated, since too little is left once a part is held out. {error}")


COMMANDS = [sites]
