"""The three things that `webgrove bots` can do with a log."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from classifier.errors import InputError
from classifier.reports.bots.detector import Detector, shared_features
from classifier.reports.bots.evaluation import Result, evaluate
from classifier.reports.bots.fuzzy import FuzzyRules
from classifier.reports.bots.labels import claims
from classifier.reports.bots.verdicts import Verdict, judge_behaviour, verdicts
from classifier.reports.bots.visits import Visits
from crawler.reports.bots.logs import read_logs

logger = logging.getLogger(__name__)


def judge_logs(logs: Sequence[Path], train: Sequence[Path], method: str, cutoff: float) -> Iterator[Verdict]:
    training = _examples(train) if train else None
    traffic = read_logs(logs)
    claimed = claims(traffic)
    visits = Visits.of(traffic, claimed)
    if training is None and (shortage := visits.shortage()):
        logger.warning(f"Only announced bots are marked: {shortage}. Name a longer log with --train.")
        return verdicts(traffic, claimed, None, cutoff)
    return verdicts(traffic, claimed, judge_behaviour(visits, training, method, cutoff), cutoff)


def evaluate_logs(logs: Sequence[Path], train: Sequence[Path], cutoff: float) -> list[Result]:
    return evaluate(_examples(logs), _examples(train) if train else None, cutoff)


def learn_rules(logs: Sequence[Path], cutoff: float) -> tuple[FuzzyRules, list[str]]:
    """The fuzzy rules that these logs teach, and the names of their features."""
    visits = _examples(logs)
    detector = Detector(visits, np.flatnonzero(visits.is_example), shared_features(visits, None))
    return detector.rules("fuzzy", cutoff), detector.names


def _examples(logs: Sequence[Path]) -> Visits:
    traffic = read_logs(logs)
    visits = Visits.of(traffic, claims(traffic))
    if shortage := visits.shortage():
        raise InputError(f"{', '.join(map(str, logs))} has too few examples: {shortage}. Give a longer log.")
    return visits
