"""A verdict on every visit of a log, with the rule behind it."""

from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

import numpy as np

from classifier.reports.bots.detector import detectors
from classifier.reports.bots.labels import ANNOUNCEMENTS, Claim
from classifier.reports.bots.traffic import Client, Column, Traffic, split_visits
from classifier.reports.bots.visits import Visits

NO_RULE = "no single rule; many weak signs"
UNJUDGED = "not announced; too few examples to judge its behaviour"


class Verdict(NamedTuple):
    client: Client
    start: datetime  # in the log's own zone
    requests: int
    score: float
    is_bot: bool
    is_announced: bool
    rule: str


def judge_behaviour(
    visits: Visits, training: Visits | None, method: str, cutoff: float
) -> tuple[Column, Column]:
    """A score and a rule for each visit that did not announce itself."""
    wanted = ~visits.is_bot
    scores, reasons = np.zeros(len(wanted)), np.empty(len(wanted), object)
    for detector, rows in detectors(visits, training, wanted) if wanted.any() else ():
        features, rules = detector.features(visits, rows), detector.rules(method, cutoff)
        scores[rows] = detector.scores(method, features).round(4)
        texts = np.array([*(rule.describe(detector.names) for rule in rules.rules), NO_RULE], object)
        reasons[rows] = texts[rules.strongest(features, scores[rows] >= cutoff, cutoff)]
    return scores[wanted], reasons[wanted]


def verdicts(
    traffic: Traffic, claims: Column, judged: tuple[Column, Column] | None, cutoff: float
) -> Iterator[Verdict]:
    """Every visit, by its start. An announced bot is simply a bot; the rest are as `judged`."""
    visits = split_visits(traffic.requests)
    clients, times, offsets = (
        traffic.requests[field][visits.first] for field in ("client", "time", "offset")
    )
    is_announced = claims[clients] > Claim.UNKNOWN
    scores = np.ones(len(visits))
    reasons = np.array([ANNOUNCEMENTS.get(claim) for claim in Claim], object)[claims[clients]]
    scores[~is_announced], reasons[~is_announced] = judged or (0, UNJUDGED)
    for row in np.argsort(times, kind="stable").tolist():
        start = datetime.fromtimestamp(times.item(row), timezone(timedelta(seconds=offsets.item(row))))
        score, client = scores.item(row), traffic.clients[clients.item(row)]
        yield Verdict(
            client,
            start,
            visits.sizes.item(row),
            score,
            score >= cutoff,
            is_announced.item(row),
            reasons[row],
        )
