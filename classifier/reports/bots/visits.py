"""A log made ready for learning: one row for each visit, with its features and its label."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize

from classifier.reports.bots.behaviour import Behaviour
from classifier.reports.bots.labels import Claim, asks_for_robots_txt
from classifier.reports.bots.traffic import Column, Runs, Traffic

MIN_CLIENTS = 10  # of each kind; fewer teach nothing that holds for the next client
MAX_TARGET_LENGTH = 200  # characters that are split into words

_WORD = re.compile("[a-z]+")


@dataclass(frozen=True, slots=True)
class Visits:
    """Requests for robots.txt are left out, so that a bot looks here as it would in disguise."""

    clients: Column
    claims: Column
    features: dict[str, Column]
    wording: csr_array  # hashed targets, their words, and referrers

    @classmethod
    def of(cls, traffic: Traffic, claims: Column) -> Self:
        requests = traffic.requests[~asks_for_robots_txt(traffic)]
        if not len(requests):
            return cls(requests["client"], claims[:0], {}, csr_array((0, 0)))
        behaviour = Behaviour(traffic, requests)
        clients = requests["client"][behaviour.visits.first]
        features = behaviour.features()
        return cls(clients, claims[clients], features, _wording(traffic, requests, behaviour.visits))

    @property
    def is_bot(self) -> Column:
        return self.claims > Claim.UNKNOWN

    @property
    def is_example(self) -> Column:
        return np.not_equal(self.claims, Claim.UNKNOWN)

    def shortage(self) -> str:
        """Why there is too little to learn from, or nothing if there is enough."""
        bots = len(np.unique(self.clients[self.is_bot]))
        browsers = len(np.unique(self.clients[self.claims == Claim.BROWSER]))
        if min(bots, browsers) >= MIN_CLIENTS:
            return ""
        return f"learning takes {MIN_CLIENTS} announced bots and as many browsers, not {bots} and {browsers}"

    def folds(self, rows: Column, count: int) -> Column:
        """A fold for each row. A client's visits stay together, and each fold has both kinds."""
        _, first, client = np.unique(self.clients[rows], return_index=True, return_inverse=True)
        rank = np.argsort(np.argsort(self.claims[rows][first], kind="stable"))
        return np.take(rank % count, client)

    def weights(self, rows: Column) -> Column:
        """Weights under which each client counts once, however often it came."""
        return np.divide(1, np.bincount(self.clients[rows])[self.clients[rows]])


def _wording(traffic: Traffic, requests: Column, visits: Runs) -> csr_array:
    hasher = FeatureHasher(2**16, input_type="string", alternate_sign=False, dtype=np.float32)

    def summed(field: str, tokens: Iterable[list[str]]) -> csr_array:
        each = csr_array(hasher.transform(tokens))
        places = (visits.of_row.astype(np.int32), requests[field].astype(np.int32))
        return csr_array((np.ones(len(requests), np.float32), places), (len(visits), each.shape[0])) @ each

    present = summed("target", ([t, *_WORD.findall(t[:MAX_TARGET_LENGTH].lower())] for t in traffic.targets))
    present += summed("referrer", map(_referrer_tokens, traffic.referrers))
    present.data[:] = 1
    return csr_array(normalize(present, copy=False))


def _referrer_tokens(referrer: str | None) -> list[str]:
    if referrer is None:
        return []
    return [f"from {referrer}", f"host {referrer.partition('://')[2].partition('/')[0]}"]
