"""How right the listing is, over saved crawls of every sizeable category of five webs.

python -m benchmarks.relevance --data DATA --cache CACHE [--answers 20]
python -m benchmarks.relevance --data DATA --cache CACHE --choose [NAME …]

`--choose` tries each constant lower and higher. For each web it takes the value that is best on the other
webs, and prints what that value gains or loses on the web that had no say. Empty the cache to crawl again.
"""

import argparse
from collections import defaultdict
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.relevance import crawls
from benchmarks.relevance.judging import judge
from classifier.features.terms import vectors
from classifier.relevance import fitting, neighbours, references, space, threshold
from classifier.tables import open_table

ALTERNATIVES = {
    space: {
        "HALF_LIFE": (15, 60),
        "TOP_TERMS": (100, 400),
        "BODY_FACTOR": (8, 32),
        "MEANING_SHARE": (0.2, 0.4),
    },
    neighbours: {"NEIGHBOURS": (6, 24), "SHARE": (0.35, 0.65), "REACH": (0.3, 1)},
    references: {
        "BACKGROUND": (30, 120),
        "UNLIKENESS": (2, 4),
        "LANGUAGE": (15, 60),
        "MOST_EACH": (0.03, 0.3),
    },
    fitting: {
        "NAME": (3, 12),
        "SUBJECT_NAME": (3, 30),
        "FLOOR": (0.13, 0.3),
        "PRIOR": (0.65, 0.85),
        "CHILD_FLOOR": (0.25, 0.55),
        "NESTED_PRIOR": (1, 1.6),
        "FEEDBACK": (12, 50),
        "FEEDBACK_WEIGHT": (0.05, 0.4),
        "FEEDBACK_FLOOR": (0.03, 0.1),
        "FEEDBACK_PRIOR": (0.45, 0.65),
    },
    threshold: {
        "PRIOR_SPREAD": (0.12, 0.3),
        "CEILING": (0.85, 1),
        "EDGE": (0.025, 0.05),
        "STRAY": (0.005, 0.05),
        "YOUNG": (50, 400),
        "GAP_WEIGHT": (2, 10),
        "GAP_BLUR": (0.025, 0.06),
        "CLEAR_GAP": (0.3, 0.6),
        "CLEAR_CROWD": (0.65, 0.95),
        "HIGHEST_GAP": (0.5, 0.95),
    },
}
CASES = []  # global, so that forked workers share them


def measure(change=None, answers=0):
    """The mean figures, by web and kind of case."""
    if change:
        setattr(next(module for module, names in ALTERNATIVES.items() if change[0] in names), *change)
    figures = defaultdict(list)
    for case in CASES:
        figures[case.web, case.kind].append(judge(case, answers))
    return {key: (len(rows), *np.mean(rows, axis=0)) for key, rows in figures.items()}


def by_web(figures):
    """F1, with half of the weight on a web's plain cases and half on all its harder ones."""
    parts = defaultdict(lambda: defaultdict(list))
    for (web, kind), (*_, f1, _) in figures.items():
        parts[web][kind == "ten examples"].append(f1)
    return {web: fmean(map(fmean, halves.values())) for web, halves in parts.items()}


def choose(names):
    for case in CASES:
        for page in case.crawled:
            vectors(page, open_table("english"))
    tried = {
        name: (getattr(module, name), *values)
        for module, constants in ALTERNATIVES.items()
        for name, values in constants.items()
        if name in names or not names
    }
    changes = [None, *((name, value) for name, values in tried.items() for value in values[1:])]
    with get_context("fork").Pool(maxtasksperchild=1) as pool:
        results = map(by_web, pool.imap(measure, changes))
        usual = next(results)
        for name, values in tried.items():
            f1s = dict(zip(values, [usual, next(results), next(results)], strict=True))
            cells = []
            for web in usual:
                best = max(values, key=lambda value: sum(f1s[value].values()) - f1s[value][web])
                cells.append(f"{web} {best} ({f1s[best][web] - usual[web]:+.3f})")
            print(f"{name} = {values[0]}: {', '.join(cells)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="a folder with the webs' .jsonl.xz files")
    parser.add_argument("--manuals", type=Path, default=Path("/usr/share/doc"))
    parser.add_argument("--cache", type=Path, required=True, help="a folder for the crawls")
    parser.add_argument("--answers", type=int, default=0)
    parser.add_argument("--choose", nargs="*", metavar="NAME")
    args = parser.parse_args()
    threadpool_limits(1)
    CASES.extend(crawls.load(args.data, args.manuals, args.cache))
    if args.choose is not None:
        choose(args.choose)
        return
    print(f"{'':34}Cases  Precision  Recall    F1  Precision told")
    for (web, kind), (count, *means) in sorted(measure(answers=args.answers).items()):
        print(f"{web + ', ' + kind:34}{count:5}" + "{:11.2f}{:8.2f}{:6.2f}{:16.2f}".format(*means))


if __name__ == "__main__":
    main()
