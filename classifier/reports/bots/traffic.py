"""A log's requests as columns, and their division into visits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

VISIT_GAP = 30 * 60  # seconds of silence that end a visit

Column = NDArray[Any]

# `client`, `method`, `target` and `referrer` are places in the lists of a `Traffic`.
REQUEST = np.dtype(
    [
        (name, np.int64)
        for name in ("client", "time", "offset", "method", "target", "status", "size", "referrer", "cookie")
    ]
)


class Client(NamedTuple):
    ip: str
    agent: str | None  # None in a log that does not record agents


@dataclass(frozen=True, slots=True)
class Traffic:
    requests: Column  # of REQUEST, ordered by client and then by time
    clients: Sequence[Client]
    methods: Sequence[str]
    targets: Sequence[str]
    referrers: Sequence[str | None]  # None in a log that does not record referrers


class Runs:
    """Stretches of consecutive rows, and totals over each."""

    def __init__(self, begins: Column) -> None:
        self.first = np.flatnonzero(begins)
        self.sizes = np.diff(self.first, append=len(begins))
        self.last = self.first + self.sizes - 1
        self.of_row = np.cumsum(begins) - 1

    def __len__(self) -> int:
        return len(self.first)

    def sum(self, values: Column) -> Column:
        return np.bincount(self.of_row, values, len(self))

    def mean(self, values: Column, among: Column | None = None) -> Column:
        """The mean over all rows, or over those marked. Zero where none is."""
        if among is None:
            return np.divide(self.sum(values), self.sizes)
        return np.divide(self.sum(values * among), np.maximum(self.sum(among), 1))

    def spread(self, values: Column, among: Column | None = None) -> Column:
        return np.sqrt(self.mean((values - self.mean(values, among)[self.of_row]) ** 2, among))

    def max(self, values: Column) -> Column:
        return np.maximum.reduceat(values, self.first)

    def distinct(self, ids: Column) -> Column:
        width = ids.max() + 1
        return np.bincount(np.unique(self.of_row * width + ids) // width, minlength=len(self))


def changes(values: Column) -> Column:
    """True for the first row and for each that differs from the one before."""
    return np.concatenate([[True], values[1:] != values[:-1]])


def pauses(requests: Column) -> Column:
    return np.diff(requests["time"], prepend=requests["time"][0])


def split_visits(requests: Column) -> Runs:
    return Runs(changes(requests["client"]) | (pauses(requests) > VISIT_GAP))
