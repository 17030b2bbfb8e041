"""Fit the link model's weights on replayed crawls, and measure them on a web that they were not fitted on.

python -m benchmarks.focus.fit --data DATA --manuals /usr/share/doc [--write]

Each round crawls with the weights of the round before. Now and then it samples the waiting links, the best
ones most, and looks up what each would have brought.
"""

import argparse
import json
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack
from scipy.special import expit

from benchmarks import webs
from benchmarks.focus import goals
from benchmarks.replay import in_parallel
from classifier.relevance import links
from classifier.relevance.links import Features, LinkModel
from crawler.frontier.scoring import unpack
from crawler.items import DONE, PRUNED, WAITING
from crawler.store.frontier import id_range

ON_HUB = "item hub_prior hub_rate"
HEADS = {
    "article": f"base name context teaser nearness cited cited_elsewhere listed host kind beside {ON_HUB}",
    "hub": f"base name called nearness lift sources spread menu host sequel novelty {ON_HUB}",
}
# Any web agrees on which way these point, so no fit may turn them round. A hub's odds should grow in line
# with its new items, and a link's with its host's. Those would be weights of 1, but the crawls that are
# sampled avoid spent hubs and poor hosts, and so show too little of them.
POSITIVE = "name called context teaser nearness cited lift kind beside hub_prior hub_rate"
LEAST = dict.fromkeys(POSITIVE.split(), 0) | {"novelty": 0.5, "host": 0.5}
# Wikipedia is the only web whose links stand in prose, and the two sets of manuals are one web.
WEIGHTS = {"newspaper": 1, "blogs": 1, "wikipedia": 3, "manuals": 0.5, "hashed manuals": 0.5}
SALT = "fit"  # other examples than those that the figures are measured with
BUDGET = 500
WASTE = 0.5  # the share of a hub's off-topic items that a crawl is taken to request too
GAP = 1.15  # between two looks, as a factor of the requests
TOP = 12  # links that are always sampled; the one at rank r has a chance of TOP / r
PENALTY, OFFSET_PENALTY = 10, 2  # on weights of features with unit variance, and on each look's own offset


class Look(NamedTuple):
    rows: np.ndarray
    is_hub: np.ndarray
    worth: np.ndarray


def look(goal, run, rng):
    scorer, web = run.frontier.scorer, goal.web
    known = {web.find(it.url): it for it in id_range(run.db, 0, -1)}
    waiting = [it for it in known.values() if it.evidence and it.state in (WAITING, PRUNED)]
    waiting.sort(key=lambda it: -it.score)  # those on their way count too
    if not waiting:
        return None
    sure = 0.7 * np.mean([it.score for it in waiting[:8]])

    def news(url):
        """How far a hit is news: a link that is about to be fetched anyway is none."""
        it = known.get(url)
        return 1 if it is None else max(1 - it.score / sure, 0) * (it.state != DONE)

    def rate(url, requests):
        """The new hits for a request, if it takes so many requests to see a page's links."""
        hits = sum(map(news, web.targets(url) & goal.task.relevant))
        misses = sum(it not in known for it in web.targets(url) - goal.task.relevant - web.listings)
        return hits / (requests + hits + WASTE * misses)

    def hub_worth(url):
        further = (rate(it, 2) for it in web.targets(url) & web.listings if it not in known)
        return max(url in goal.task.relevant, rate(url, 1), *further)

    sample = [it for rank, it in enumerate(waiting, start=1) if rng.random() < TOP / rank]
    rows, outlook = scorer.features(sample, unpack(sample)), scorer.outlook(sample, unpack(sample))
    urls, is_hub = [web.find(it.url) for it in sample], outlook.hub_chance > 0.5
    worth = [
        hub_worth(url) if hub else url in goal.task.relevant for url, hub in zip(urls, is_hub, strict=True)
    ]
    return Look(rows, is_hub, np.array(worth, float))


def crawl(model, goal):
    looks, due, rng = [], [0], np.random.default_rng(len(goal.wanted))

    def watch(url, run):
        if run.refit and run.frontier.requests >= due[-1]:
            due.append(run.frontier.requests * GAP)
            looks.append(look(goal, run, rng))

    goal.pursue(watch, BUDGET, link_model=model)
    return list(filter(None, looks))


def fit(looks):
    """Both heads together. Each look has an offset of its own, since only the order within one matters."""
    every = [it for its in looks.values() for it in its]
    rows, is_hub, worth = map(np.concatenate, zip(*every, strict=True))
    sizes = {name: sum(len(it.rows) for it in its) for name, its in looks.items()}
    weights = np.repeat([2e4 * WEIGHTS[name] / size for name, size in sizes.items()], list(sizes.values()))
    names = [(head, name) for head, its in HEADS.items() for name in its.split()]
    columns = np.array(
        [rows[:, Features._fields.index(it)] * (is_hub == (head == "hub")) for head, it in names]
    ).T
    scales = np.where([it == "base" for _, it in names], 0.1, columns.std(axis=0) * PENALTY**0.5 + 1e-3)
    owners = np.repeat(range(len(every)), [len(it.rows) for it in every])
    offsets = csr_array((np.full(len(rows), OFFSET_PENALTY**-0.5), (range(len(rows)), owners)))
    table = hstack([csr_array(columns / scales), offsets], format="csr")

    def loss(coefficients):
        margins = table @ coefficients
        value = weights @ (np.logaddexp(0, margins) - worth * margins) + coefficients @ coefficients / 2
        return value, table.T @ (weights * (expit(margins) - worth)) + coefficients

    bounds = [(LEAST.get(it, -np.inf) * scale, None) for (_, it), scale in zip(names, scales, strict=True)]
    bounds += [(None, None)] * len(every)
    found = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, options={"ftol": 1e-11}).x
    fitted = dict(zip(names, (found[: len(names)] / scales).round(2).tolist(), strict=True))
    return {head: {name: fitted[head, name] for name in its.split()} for head, its in HEADS.items()}


def collect(tasks, rounds):
    model, looks = LinkModel.fitted(), {name: [] for name in tasks}
    for _ in range(rounds):
        for name, its in tasks.items():
            looks[name] += chain.from_iterable(in_parallel(partial(crawl, model), its))
        model = LinkModel.of(**fit(looks))
    return looks


def cost(tasks, weights):
    return geometric_mean(in_parallel(partial(goals.Goal.pursue, link_model=LinkModel.of(**weights)), tasks))


def without(looks, name):
    return {other: its for other, its in looks.items() if other.split()[-1] != name.split()[-1]}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--manuals", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--write", action="store_true", help="make the weights the product's")
    args = parser.parse_args()
    load = partial(goals.load, data=args.data, manuals=args.manuals)
    looks = collect(
        {name: load(name, salt=SALT, topics=webs.TUNING_TOPICS) for name in goals.NAMES}, args.rounds
    )
    text = json.dumps(weights := fit(looks), indent=2)
    print(text)
    if args.write:
        Path(links.__file__).with_name("link_weights.json").write_text(text + "\n")
    for name in goals.NAMES:
        tasks = load(name)
        seen, unseen = cost(tasks, weights), cost(tasks, fit(without(looks, name)))
        print(f"{name}: {seen:.0f} requests, and {unseen:.0f} if it is left out of the fit", flush=True)


if __name__ == "__main__":
    main()
