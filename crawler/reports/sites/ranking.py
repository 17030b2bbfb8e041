"""Putting a subject's sites in order, with or without labels."""

import logging
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from classifier.reports.sites.site import Site
from classifier.reports.sites.usefulness import Labelled, Usefulness
from crawler.messages import counted
from crawler.reports.sites.subjects import Subject

logger = logging.getLogger(__name__)

Labels = Mapping[tuple[str, str], bool]  # by subject and site


class Ranked(NamedTuple):
    site: Site
    score: float
    is_candidate: bool
    label: bool | None


def candidates(subject: Subject, min_topics: int) -> list[Site]:
    return [site for site in subject.sites if len(site.leads) >= min_topics]


def labelled_candidates(subjects: Sequence[Subject], labels: Labels, min_topics: int) -> list[Labelled]:
    examples = [
        Labelled(subject.name, site, labels[subject.name, site.name])
        for subject in subjects
        for site in candidates(subject, min_topics)
        if (subject.name, site.name) in labels
    ]
    if unused := sorted({site for _, site in labels} - {example.site.name for example in examples}):
        logger.warning(
            f"Left out {counted(len(unused), 'labelled site')} that the crawl lacks or that is no candidate, "
            f"such as {unused[0]}. --min-topics 0 makes every listed site a candidate."
        )
    return examples


def rank(subject: Subject, min_topics: int, model: Usefulness | None, labels: Labels) -> list[Ranked]:
    """Best first. A model judges candidates only; the other sites follow them, by merit."""
    chosen = {site.name: site for site in candidates(subject, min_topics)}
    if model:
        scores = dict(zip(chosen, model.confidences(list(chosen.values())), strict=True))
    else:
        scores = {site.name: site.merit for site in subject.sites}
    ranked = (
        Ranked(site, scores.get(site.name, 0.0), site.name in chosen, labels.get((subject.name, site.name)))
        for site in subject.sites
    )
    return sorted(ranked, key=lambda entry: -entry.score)
