"""Text, titles and dates of recent pages; and the fit of the weights that select an article's blocks.

python -m benchmarks.reading --data DATA [--write]

The text is scored by the F1 of its words, each page with weights that were fitted on other pages.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.webs import rows
from classifier.extract import read_html, selection
from classifier.extract.article import visible
from classifier.extract.blocks import Layout, describe_blocks, lengths
from classifier.extract.titles import heading_of

FOLDS, SHINGLE = 5, 4


def words(text):
    return re.findall(r"\w+", (text or "").lower())


def overlap(found, wanted):
    ours, theirs = Counter(words(found)), Counter(words(wanted))
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)


class Case:
    def __init__(self, page):
        self.page, self.blocks = page, visible(page["html"])[1]
        self.layout, self.sizes = Layout(self.blocks), lengths(self.blocks)
        self.columns = describe_blocks(self.blocks, self.layout)
        wanted, seen = f" {' '.join(words(page['main_text']))} ", Counter()
        self.labels = np.array([self._share(words(it.text), wanted, seen) for it in self.blocks]) >= 0.5

    @staticmethod
    def _share(its, wanted, seen):
        """How much of a block the reference has, as often as the page has had it so far."""
        seen[whole := f" {' '.join(its)} "] += 1
        if seen[whole] > max(wanted.count(whole), 1):
            return 0
        starts = range(0, max(len(its) - SHINGLE, 0) + 1, 2)
        return fmean(f" {' '.join(its[at : at + SHINGLE])} " in wanted for at in starts)

    def f1(self, kept):
        text = " ".join(it.text for it, is_kept in zip(self.blocks, kept, strict=True) if is_kept)
        return overlap(text, self.page["main_text"])


def fit_one(cases, columns):
    """Every page counts alike, and within it every word."""
    table = np.vstack([np.array([*it.values()]).T for it in columns])
    weights = np.concatenate([10 * it.sizes / it.sizes.sum() for it in cases])
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    model.fit(table, np.concatenate([it.labels for it in cases]), weights)
    return dict(zip(columns[0], model.coef_[0].astype(float).round(2).tolist(), strict=True))


def fit(cases):
    first = fit_one(cases, [it.columns for it in cases])
    heard = [selection.opinions(selection.chances(it.columns, first), it.sizes, it.layout) for it in cases]
    return [first, fit_one(cases, [it.columns | more for it, more in zip(cases, heard, strict=True)])]


def held_out(cases):
    scores = {}
    for fold in range(FOLDS):
        models = fit([it for number, it in enumerate(cases) if number % FOLDS != fold])
        scores |= {it: it.f1(selection.select(it.blocks, models)) for it in cases[fold::FOLDS]}
    return scores


def load(data):
    facts = {row["url"]: row for row in rows(data, "modern-pages-facts")}
    pages = [page | facts[page["url"]] for page in rows(data, "modern-pages")]
    return [it for it in pages if it["main_text"] and it["categories"][0] not in ("listing", "collection")]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--write", action="store_true", help="make the weights the product's")
    args = parser.parse_args()
    pages, titles, dates = load(args.data), [], []
    for page in pages:
        document = read_html(page["html"], page["url"])
        titles.append(words(heading_of(document.page, *document.byline[:2]).title) == words(page["title"]))
        dates += [document.byline.published == page["date"]] if page["date"] else []
    cases = [Case(page) for page in pages if visible(page["html"])[1]]
    text = sum(held_out(cases).values()) / len(pages)
    print(
        f"{len(pages)} pages: text F1 {text:.3f}, titles right {fmean(titles):.3f}, dates {fmean(dates):.3f}"
    )
    if args.write:
        Path(selection.__file__).with_name("block_weights.json").write_text(
            json.dumps(fit(cases), indent=2) + "\n"
        )


if __name__ == "__main__":
    main()
