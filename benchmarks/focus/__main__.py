"""Requests to find 75% of a topic, and the F1 of the listing, beside the rivals.

python -m benchmarks.focus --data DATA [--topics tuning] [--ablate] [--plot docs/focus.png]
python -m benchmarks.focus --manuals /usr/share/doc
"""

import argparse
from dataclasses import replace
from math import ceil
from pathlib import Path
from statistics import fmean, geometric_mean

import numpy as np

from benchmarks import webs
from benchmarks.focus.rivals import NAMES, Rivals
from benchmarks.replay import replay
from classifier.relevance.links import LinkModel

RECALL, BUDGET, PLOTTED = 0.75, 1000, 600
ABLATIONS = {
    "everything": {},
    "without anchor and URL words": {"link_model": LinkModel(name=0, base=-5)},
    "without the text around links": {"link_model": LinkModel(context=0, listed=0)},
    "without the linking pages": {
        "link_model": LinkModel(nearness=0, relevance=0, share=0, indifference=0, base=-5.5)
    },
    "without the link's place": {"link_model": LinkModel(listed=0, menu=0)},
    "without folder and host yield": {"link_model": LinkModel(harvest=0)},
    "words only": {"table": "none"},
    "three examples": {"examples": 3},
    "one example": {"examples": 1},
}


def found(order, wanted):
    """How many wanted pages each request has brought the total to."""
    first = {url: place for place, url in reversed(list(enumerate(order)))}
    return np.cumsum([url in wanted and first[url] == place for place, url in enumerate(order)])


def cost(order, wanted, otherwise):
    reached = int(np.searchsorted(found(order, wanted), ceil(RECALL * len(wanted))))
    return reached + 1 if reached < len(order) else otherwise


def listing_f1(task, order, listed):
    listed, wanted = listed - set(task.examples), task.relevant.intersection(order) - set(task.examples)
    return 2 * len(listed & wanted) / max(len(listed) + len(wanted), 1)


def compare(web, tasks, baselines, plot):
    costs, f1s, curves = {name: [] for name in [*NAMES, "webgrove"]}, [], {}
    for task, (wanted, orders) in zip(tasks, baselines, strict=True):
        order, listed = replay(web, task, BUDGET)
        f1s.append(listing_f1(task, order, listed))
        for name, its_order in (orders | {"webgrove": order}).items():
            costs[name].append(cost(its_order, wanted, len(orders[NAMES[0]])))
            shares = found(its_order, wanted)[:PLOTTED] / len(wanted)
            curves.setdefault(name, []).append(np.pad(shares, (0, PLOTTED - len(shares)), mode="edge"))
        row = ", ".join(f"{name} {its[-1]}" for name, its in costs.items())
        print(f"{task.name} ({len(wanted)} pages): {row}; F1 {f1s[-1]:.2f} after {len(order)}", flush=True)
    means = {name: geometric_mean(its) for name, its in costs.items()}
    print(", ".join(f"{name} {mean:.0f}" for name, mean in means.items()))
    print(f"{min(means[name] for name in NAMES) / means['webgrove']:.2f} times fewer; F1 {fmean(f1s):.2f}")
    if plot:
        draw(curves, plot)


def ablate(web, tasks, baselines):
    for name, change in ABLATIONS.items():
        options = {key: value for key, value in change.items() if key != "examples"}
        costs, f1s = [], []
        for task, (wanted, orders) in zip(tasks, baselines, strict=True):
            fewer = replace(task, examples=dict(list(task.examples.items())[: change.get("examples")]))
            order, listed = replay(web, fewer, PLOTTED, **options)
            costs.append(cost(order, wanted, len(orders[NAMES[0]])))
            f1s.append(listing_f1(fewer, order, listed))
        print(f"{name}: {geometric_mean(costs):.0f} requests, F1 {fmean(f1s):.2f}", flush=True)


def draw(curves, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, shares in reversed(curves.items()):
        ours = name == "webgrove"
        label = name if ours else f"{name} (re-implemented)"
        axes.plot(100 * np.mean(shares, axis=0), label=label, linewidth=2.5 if ours else 1.2)
    axes.set(xlabel="Requests", ylabel="Share of the topic found, %", xlim=(0, PLOTTED), ylim=(0, 100))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--data", type=Path, help="a folder with wikipedia.jsonl.xz")
    source.add_argument("--manuals", type=Path, help="where Debian's documentation packages are installed")
    parser.add_argument("--topics", default="main", help="main, tuning, or paths with ; between them")
    parser.add_argument("--salt", default="", help="another draw of examples")
    parser.add_argument("--ablate", action="store_true")
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()
    topics = {"main": webs.MAIN_TOPICS, "tuning": webs.TUNING_TOPICS}.get(args.topics, args.topics)
    web, tasks = (
        webs.wikipedia(args.data, topics, args.salt) if args.data else webs.manuals(args.manuals, args.salt)
    )

    def enough(order, wanted):
        return len(order) >= PLOTTED and len(wanted.intersection(order)) >= RECALL * len(wanted)

    rivals = Rivals(web)
    baselines = [rivals.orders(task, enough) for task in tasks]
    compare(web, tasks, baselines, args.plot)
    if args.ablate:
        ablate(web, tasks, baselines)


if __name__ == "__main__":
    main()
