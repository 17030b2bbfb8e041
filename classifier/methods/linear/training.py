"""Fitting the linear method: tune on a sample, solve on everything, calibrate on what was held out."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.codes import Floats
from classifier.features import Bag
from classifier.methods.base import Lesson, Truth, name_page, truth_of
from classifier.methods.linear import ridge, sites, views
from classifier.methods.linear.parameters import Parameters
from classifier.methods.linear.space import Rows, Space
from classifier.methods.linear.task import Task
from classifier.methods.linear.tuning import tuned_shares
from classifier.page import Page

TUNING_SAMPLE = 1_200  # examples; the time grows with their cube
TUNING_CATEGORIES = 150  # so that each still has several examples in that sample
MIN_TUNING = 12  # fewer examples would hardly move the shares
MAX_COEFFICIENTS = 20_000_000  # features times categories, at four bytes each
MIN_FEATURES = 60_000  # are kept however many categories there are
CHUNK = 500


def train(lesson: Lesson) -> Parameters:
    order = np.random.default_rng(0).permutation(len(lesson.examples))
    examples, tree = [lesson.examples[place] for place in order], lesson.tree
    taught = {id for example in examples for id in example.categories}
    categories = [it.id for it in tree if it.id in taught or not tree.children(it.id)]
    truth = truth_of(examples, categories)

    furniture = sites.repeated_blocks(examples)
    pages = [example.page for example in examples] + [name_page(tree, id) for id in categories]
    bags, meanings = _read(pages, len(examples), furniture, lesson)
    shares = views.usual_shares(lesson.weights)
    if sites.hosts_give_it_away(examples):
        shares[list(views.FORMAL)] = 0
    if len(examples) >= MIN_TUNING and len(taught) > 1:
        shares = _tune(bags, meanings, truth, categories, lesson, shares)

    task, space = Task(truth, meanings, categories, tree), Space.of(bags)
    parts = _consume(bags, meanings, space, shares)
    kept = _telling_features(parts, task.targets)
    for place, rows in enumerate(parts):
        parts[place] = Rows(rows.sparse[:, kept], rows.dense)
    solution = ridge.solve(parts, task.targets, task.penalties)

    factors, log_odds, *_ = task.calibrate(solution.unseen)
    mixing, (by_gist, bias) = task.mixing(factors), task.extras(factors)
    dense = (solution.dense @ mixing).reshape(*meanings.shape[1:], len(categories))
    dense *= np.sqrt(shares[list(views.MEANINGS)])[:, None, None]
    dense[:2] += by_gist / 2
    rows_of = np.full(len(space.ids), len(kept), np.int32)
    rows_of[kept] = np.arange(len(kept))
    sparse = np.concatenate([solution.sparse @ mixing, np.zeros((1, len(categories)), np.float32)])
    return Parameters(
        categories, space, shares, rows_of, sparse, dense, bias, task.tempering(log_odds), furniture
    )


def _read(
    pages: Sequence[Page], examples: int, furniture: dict[str, set[int]], lesson: Lesson
) -> tuple[list[Bag], Floats]:
    bags: list[Bag] = []
    meanings = []
    for start in range(0, len(pages), CHUNK):
        chunk = []
        for page in pages[start : start + CHUNK]:
            blocks = furniture.get(page.host, set())
            own = sites.without_site_name(sites.without_furniture(page, blocks), blocks)
            # What is computed from a copy is freed with it, which many examples need.
            chunk.append(
                views.heeded(
                    own if len(pages) <= ridge.EXACT else Page(own.url, own.sections), lesson.weights
                )
            )
        bags += [views.features(page, lesson.weights) for page in chunk]
        meanings.append(views.meanings(chunk, lesson.table))
    bags[examples:] = map(_topical, bags[examples:])
    return bags, np.concatenate(meanings)


def _topical(bag: Bag) -> Bag:
    """A name says what pages are about, not what they look like."""
    kept = ~np.isin(bag.ids & views.VIEW_MASK, views.FORMAL)
    return Bag(bag.ids[kept], bag.counts[kept])


def _tune(
    bags: Sequence[Bag], meanings: Floats, truth: Truth, categories: list[int], lesson: Lesson, usual: Floats
) -> Floats:
    taught = np.flatnonzero(truth.any(axis=0))
    columns = np.sort(np.random.default_rng(0).permutation(taught)[:TUNING_CATEGORIES])
    examples = np.flatnonzero(truth[:, columns].any(axis=1))[:TUNING_SAMPLE]
    rows = np.concatenate([examples, len(truth) + columns])
    task = Task(truth[examples][:, columns], meanings[rows], [categories[it] for it in columns], lesson.tree)
    return tuned_shares([bags[row] for row in rows], meanings[rows], task, usual)


def _consume(bags: list[Bag], meanings: Floats, space: Space, shares: Floats) -> list[Rows]:
    """The bags as blocks of rows. The list is emptied on the way, so that both are never held in full."""
    parts = []
    for span in ridge.blocks(len(bags)):
        parts.append(space.rows(bags[: span.stop - span.start], meanings[span], shares))
        del bags[: span.stop - span.start]
    return parts


def _telling_features(parts: Sequence[Rows], targets: Floats) -> NDArray[np.intp]:
    """As many features as there is room for: those whose values gather most in a few categories."""
    count, room = parts[0].sparse.shape[1], max(MAX_COEFFICIENTS // targets.shape[1], MIN_FEATURES)
    if count <= room:
        return np.arange(count)
    members = csr_array(targets > 0, dtype=np.float32)
    sizes = members.sum(axis=0) + 1
    spans = ridge.blocks(len(targets))
    sums = sum(members[span].T @ rows.sparse for span, rows in zip(spans, parts, strict=True))
    between = (1 / np.sqrt(sizes)) @ (sums * sums)
    return np.sort(np.argsort(-between)[:room])
