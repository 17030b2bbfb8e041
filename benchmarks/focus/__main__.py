"""Requests to find a topic, and the F1 of the listing, beside the rivals.

python -m benchmarks.focus --data DATA --manuals /usr/share/doc [--ablate] [--plot docs/focus.png] [WEB ...]
"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean, geometric_mean

import numpy as np

from benchmarks import webs
from benchmarks.focus import goals
from benchmarks.focus.rivals import NAMES, Rivals
from benchmarks.replay import in_parallel, replay
from classifier.relevance.links import Features, LinkModel

PLOTTED = 600


def without(names):
    model, kept = LinkModel.fitted(), [it not in names.split() for it in Features._fields]
    return {"link_model": LinkModel(model.article * kept, model.hub * kept)}


ABLATIONS = {
    "without anchor and URL words": without("name called"),
    "without the text around links": without("context teaser"),
    "without the linking pages": without("nearness lift cited cited_elsewhere"),
    "without hubs' records": without("item hub_prior hub_rate sequel novelty"),
    "without neighbours, kinds and hosts": without("beside kind host"),
    "with a sitemap on every host": {"sitemaps": True},
    "words only": {"table": "none"},
    "three examples": {"examples": 3},
    "one example": {"examples": 1},
}


def curve(goal, order):
    """The share of the topic that each request has brought the total to."""
    first = {url: place for place, url in reversed(list(enumerate(order)))}
    found = np.cumsum(
        [url in goal.wanted and first[url] == place for place, url in enumerate(order[:PLOTTED])]
    )
    return np.pad(found / len(goal.wanted), (0, PLOTTED - len(found)), mode="edge")


def listing_f1(goal, order, listed):
    """Pages whose subject is not known do not count."""
    task, judged = goal.task, goal.web.listings | set(goal.web.categories)
    listed, wanted = (
        listed & judged - set(task.examples),
        task.relevant.intersection(order) - set(task.examples),
    )
    return 2 * len(listed & wanted) / max(len(listed) + len(wanted), 1)


def race(rivals, goal):
    orders = rivals.orders(
        goal.task, lambda order: len(order) >= PLOTTED and len(goal.wanted.intersection(order)) >= goal.enough
    )
    orders["webgrove"], listed = replay(goal.web, goal.task, goals.BUDGET)
    results = {name: (goal.cost(order), curve(goal, order)) for name, order in orders.items()}
    return results, listing_f1(goal, orders["webgrove"], listed)


def ablated(name, goal):
    options = dict(ABLATIONS[name])
    examples = dict(list(goal.task.examples.items())[: options.pop("examples", None)])
    return replace(goal, task=replace(goal.task, examples=examples)).pursue(**options)


def compare(web, its_goals):
    results, f1s = zip(*in_parallel(partial(race, Rivals(its_goals[0].web)), its_goals), strict=True)
    means = {name: geometric_mean(it[name][0] for it in results) for name in results[0]}
    lead = min(means[name] for name in NAMES) / means["webgrove"]
    figures = ", ".join(f"{name} {mean:.0f}" for name, mean in means.items())
    print(f"{web}, {len(results)} topics: {figures}; {lead:.2f} times fewer; F1 {fmean(f1s):.2f}", flush=True)
    return {name: np.mean([it[name][1] for it in results], axis=0) for name in means}


def draw(curves, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 6), layout="constrained")
    panels = figure.subplots(2, 2, sharex=True, sharey=True).flat
    for axes, web in zip(panels, [it for it in curves if it != "hashed manuals"], strict=False):
        for name, shares in reversed(curves[web].items()):
            ours = name == "webgrove"
            axes.plot(100 * shares, label=name if ours else f"{name} (re-implemented)", linewidth=1.2 + ours)
        axes.set(title=web.capitalize(), xlim=(0, PLOTTED), ylim=(0, 100))
        axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right", fontsize="x-small")
    figure.supxlabel("Requests")
    figure.supylabel("Share of the topic found, %")
    figure.savefig(path, dpi=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("webs", nargs="*", default=goals.NAMES, help=", ".join(goals.NAMES))
    parser.add_argument("--data", type=Path, help="a folder with the newspaper, the blogs and Wikipedia")
    parser.add_argument("--manuals", type=Path, help="where Debian's documentation packages are installed")
    parser.add_argument("--topics", default=webs.MAIN_TOPICS, help="of Wikipedia, with ; between them")
    parser.add_argument("--salt", default="", help="another draw of examples")
    parser.add_argument("--ablate", action="store_true")
    parser.add_argument("--plot", type=Path)
    args, curves = parser.parse_args(), {}
    for web in args.webs:
        its_goals = goals.load(web, args.data, args.manuals, args.salt, args.topics)
        curves[web] = compare(web, its_goals)
        for name in ABLATIONS if args.ablate else ():
            costs = in_parallel(partial(ablated, name), its_goals)
            print(f"  {name}: {geometric_mean(costs):.0f}", flush=True)
    if args.plot:
        draw(curves, args.plot)


if __name__ == "__main__":
    main()
