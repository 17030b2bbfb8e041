"""How promising a link is: the new on-topic pages to expect for a request.

A link to an article is worth the chance that the article is on topic. A link to a hub, such as a section, a
tag or a table of contents, is worth n / (n + 1) if the hub brings n new hits, since it costs a request.
Each has a logistic model, and `benchmarks.focus.fit` writes their weights.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from classifier.features.codes import Floats
from classifier.relevance import evidence as known

DOUBT = 0.3  # how far a weight may be off for one web, as a share of itself
SITE_WIDE = 0.5  # of a host's pages: a link that stands on more belongs to none of them
USUAL_BESIDE, TRUST_BESIDE = 0.2, 0.7  # the hit rate that neighbours are measured against, and its weight


class Outlook(NamedTuple):
    """What the crawl has seen of URLs like some given ones. Each field has a value for each."""

    host_pages: Floats  # fetched so far
    usual_rate: Floats  # of hits among the articles of the whole crawl
    host_rate: Floats  # on its host
    rate: Floats  # and at addresses of its kind there
    hub_chance: Floats
    new_items: Floats  # that a hub of its kind has lately brought


class Features(NamedTuple):
    base: Floats
    name: Floats
    called: Floats
    context: Floats
    teaser: Floats
    nearness: Floats
    lift: Floats  # how much oftener the articles that link here are hits than others of the host
    cited: Floats  # and than others of the crawl, as far as they link in their prose
    cited_elsewhere: Floats  # by off-topic articles, which makes it a page that anything may mention
    sources: Floats
    spread: Floats  # the share of the host's pages that link here
    listed: Floats
    menu: Floats
    host: Floats  # by how much it has paid better than the whole crawl
    kind: Floats  # and addresses like this one better than their host
    beside: Floats
    item: Floats
    hub_prior: Floats
    hub_rate: Floats
    sequel: Floats
    novelty: Floats


def features(evidence: Floats, outlook: Outlook) -> Floats:
    """A row of `Features` for each row of evidence."""
    column, host = evidence.T, outlook.host_rate
    count, is_sequel = np.maximum(column[known.COUNT], known.MENU_WEIGHT), column[known.SEQUEL] > 0
    articles, hits = column[known.ARTICLES], np.minimum(column[known.RELEVANCE], column[known.ARTICLES])
    lift, cited = (
        _log_odds((hits + 2 * it) / (articles + 2)) - _log_odds(it) for it in (host, outlook.usual_rate)
    )
    beside = (column[known.HITS_BESIDE] + TRUST_BESIDE * USUAL_BESIDE) / (
        column[known.TRIED_BESIDE] + TRUST_BESIDE
    )
    new_items = np.where(
        is_sequel, (2 * (column[known.SEQUEL] - 1) + outlook.new_items) / 3, outlook.new_items
    )
    prose = 1 - (column[known.LISTED] + column[known.MENU]) / count
    found = Features(
        base=np.ones_like(count),
        name=column[known.NAME],
        called=column[known.CALLED],
        context=column[known.CONTEXT] / count,
        teaser=column[known.TEASER],
        nearness=column[known.NEARNESS] / count,
        lift=lift,
        cited=prose * cited,
        cited_elsewhere=prose * np.log1p(articles - hits),
        sources=np.log(np.maximum(column[known.SOURCES], 1)),
        spread=np.minimum(column[known.SOURCES] / (outlook.host_pages + 2), 1),
        listed=column[known.LISTED] / count,
        menu=column[known.MENU] / count,
        host=_log_odds(host) - _log_odds(outlook.usual_rate),
        kind=_log_odds(outlook.rate) - _log_odds(host),
        beside=_log_odds(beside) - _log_odds(np.full(1, USUAL_BESIDE, np.float32)),
        item=column[known.HUB_RATE] > 0,
        hub_prior=column[known.HUB_PRIOR],
        hub_rate=column[known.HUB_RATE],
        sequel=is_sequel,
        novelty=np.log(new_items + 0.2),
    )
    return np.array(found, np.float32).T


def _log_odds(share: Floats) -> Floats:
    odds: Floats = np.log((share + 0.02) / (1.02 - share))
    return odds


@dataclass(frozen=True, slots=True)
class LinkModel:
    """A weight for each of `Features`, for links to articles and to hubs."""

    article: Floats
    hub: Floats

    @classmethod
    def of(cls, article: Mapping[str, float], hub: Mapping[str, float]) -> Self:
        return cls(
            *(np.array([it.get(name, 0) for name in Features._fields], float) for it in (article, hub))
        )

    @classmethod
    def fitted(cls) -> Self:
        return cls.of(**json.loads(files(__package__).joinpath("link_weights.json").read_bytes()))

    def scores(self, rows: Floats, hub_chance: Floats) -> Floats:
        """From 0 to 1, for rows of features."""
        scores: Floats = (1 - hub_chance) * expit(rows @ self.article) + hub_chance * expit(rows @ self.hub)
        return scores

    def promise(self, row: Floats) -> float:
        """How much of a hub should be on topic, whether or not it is new."""
        return float(expit(row @ self.hub - row[_NOVELTY] * self.hub[_NOVELTY]))

    def adapted(self, rows: Floats, relevances: Floats) -> Self:
        """The likeliest model for one web, given this one and what came of some links to articles.

        Only the order of links is learnt: a crawl's hit rate says little of the links that it passed over.
        """
        mean, before = rows.mean(axis=0), rows @ self.article
        centred, change = rows - mean, np.zeros_like(self.article)
        precision = 1 / np.maximum((DOUBT * self.article) ** 2, 1e-6)
        centred[:, 0], precision[0] = 1, 0.1
        for _ in range(5):  # Newton's method, with steps that stay short where it is sure
            chances = expit(before + centred @ change)
            curvature = centred.T * np.maximum(chances * (1 - chances), 0.1) @ centred + np.diag(precision)
            change -= np.linalg.solve(curvature, centred.T @ (chances - relevances) + precision * change)
        change[0] = -change[1:] @ mean[1:]
        return replace(self, article=self.article + change)


_NOVELTY = Features._fields.index("novelty")
