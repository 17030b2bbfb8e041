"""The options about learning, which a database remembers."""

from typing import Any

from classifier.features.weights import parse_weights
from classifier.methods import method_class
from classifier.tables import open_table
from crawler.store import state
from crawler.store.database import Database

Choices = list[tuple[state.Stored[Any], object]]


def checked_choices(
    *, method: str | None, table: str | None, weights: str | None, min_relevance: float | None = None
) -> Choices:
    """Those that were given. A wrong one raises InputError."""
    if method is not None:
        method_class(method)
    opened = None if table is None else open_table(table)
    choices: Choices = [
        (state.METHOD, method),
        (state.TABLE, opened.name if opened else table),
        (state.WEIGHTS, None if weights is None else parse_weights(weights)),
        (state.MIN_RELEVANCE, min_relevance),
    ]
    return [(choice, value) for choice, value in choices if value is not None]


def save_choices(db: Database, choices: Choices) -> None:
    for choice, value in choices:
        if choice.set(db, value):
            state.outdate_models(db)
