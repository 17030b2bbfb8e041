"""Comparing methods on a user's examples."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from classifier.evaluation import Evaluation, evaluate, split, trials
from classifier.features.weights import named_weights, parse_weights
from classifier.model import Model
from classifier.page import DEFAULT_WEIGHTS, Section
from classifier.tables import choose_table, suggest_table
from classifier.tables.embedding import Table
from crawler.inputs.examples import read_examples
from crawler.messages import counted, with_progress
from crawler.store.database import open_database
from crawler.store.state import TABLE, WEIGHTS
from crawler.urls import registered_domain

logger = logging.getLogger(__name__)


def set_up(
    path: Path | None, table: str | None, weights: str | None
) -> tuple[Table | None, Mapping[Section, float]]:
    """The table and weights that were asked for, or else the database's, or else the defaults."""
    saved = DEFAULT_WEIGHTS
    if path and path.exists():
        with open_database(path) as db:
            table, saved = table or TABLE.get(db), named_weights(WEIGHTS.get(db) or saved)
    chosen = parse_weights(weights) if weights else saved
    return choose_table(table), chosen


def compare(
    source: Path, methods: Sequence[str], count: int, table: Table | None, weights: Mapping[Section, float]
) -> dict[str, Evaluation]:
    collection = read_examples(source)
    examples = collection.examples
    sites = [registered_domain(it.page.host) for it in examples]
    folds, by_site = split(examples, sites, count)
    manner = "each site kept in one" if by_site else "too few sites to keep each in one"
    logger.info(f"Testing on {counted(len(examples), 'example')} in {len(set(folds))} folds; {manner}.")
    if advice := suggest_table([example.page for example in examples], table):
        logger.info(advice)
    return {
        method: evaluate(
            partial(Model.fit, tree=collection.tree, method=method, table=table, weights=weights),
            with_progress(trials(examples, folds), f"Folds done with {method}"),
        )
        for method in dict.fromkeys(methods)
    }
