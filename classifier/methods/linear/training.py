"""Fitting the linear method: tune on a sample, solve on everything, calibrate on what was held out."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.features.codes import Floats
from classifier.features.terms import Bag
from classifier.methods.base import TrainingSet, Truth, name_page, truth_of
from classifier.methods.linear import blocks, sites, views
from classifier.methods.linear.parameters import Parameters
from classifier.methods.linear.task import Task
from classifier.methods.linear.tuning import tuned_shares
from classifier.methods.linear.vectorizer import Block, Vectorizer
from classifier.page import Page

TUNING_SAMPLE = 1_200  # examples; the time grows with their cube
TUNING_CATEGORIES = 150  # so that each still has several examples in that sample
MIN_TUNING = 12  # fewer examples would hardly move the shares
MAX_COEFFICIENTS = 20_000_000  # features times categories, at four bytes each
MIN_FEATURES = 60_000  # are kept however many categories there are
CHUNK = 500  # pages read at once
CATEGORIES_AT_ONCE = 50  # in choosing features; more takes more memory


def train(training: TrainingSet) -> Parameters:
    order = np.random.default_rng(0).permutation(len(training.examples))
    examples, tree = [training.examples[place] for place in order], training.tree
    taught = {id for example in examples for id in example.categories}
    categories = [it.id for it in tree if it.id in taught or not tree.children(it.id)]
    truth = truth_of(examples, categories)

    boilerplate = sites.repeated_blocks(examples)
    pages = [example.page for example in examples] + [name_page(tree, id) for id in categories]
    bags, meanings = _read(pages, boilerplate, training)
    bags[len(examples) :] = map(_topical, bags[len(examples) :])

    shares = views.usual_shares(training.weights)
    if sites.hosts_give_it_away(examples):
        shares[list(views.FORMAL)] = 0
    if len(examples) >= MIN_TUNING and len(taught) > 1:
        shares = _tune(bags, meanings, truth, categories, training, shares)

    task, vectorizer = Task(truth, meanings, categories, tree), Vectorizer.of(bags)
    lengths = np.sqrt(shares[list(views.MEANINGS)])[:, None]
    meanings *= lengths
    rows, solution = _solve(_consume(bags, meanings, vectorizer, shares), task)

    # Calibration is linear but for its last step, so it folds into the coefficients.
    factors, log_odds, *_ = task.calibrate(solution.unseen)
    mixing, (by_gist, bias) = task.mixing(factors), task.extras(factors)
    sparse = np.zeros((len(solution.sparse) + 1, len(categories)), np.float32)
    np.matmul(solution.sparse, mixing, out=sparse[:-1])
    dense = (solution.dense @ mixing).reshape(*meanings.shape[1:], len(categories)) * lengths[..., None]
    dense[:2] += by_gist / 2
    return Parameters(
        vectorizer, boilerplate, categories, shares, rows, sparse, dense, bias, task.tempering(log_odds)
    )


def _read(
    pages: Sequence[Page], boilerplate: dict[str, set[int]], training: TrainingSet
) -> tuple[list[Bag], Floats]:
    def own(page: Page) -> Page:
        repeated = boilerplate.get(page.host, set())
        page = sites.without_site_name(sites.without_boilerplate(page, repeated), repeated)
        # What is computed from a copy is freed with it, which many examples need.
        return views.heeded(
            Page(page.url, page.sections) if len(pages) > blocks.EXACT else page, training.weights
        )

    bags: list[Bag] = []
    meanings = []
    for start in range(0, len(pages), CHUNK):
        chunk = list(map(own, pages[start : start + CHUNK]))
        bags += _packed([views.features(page, training.weights) for page in chunk])
        meanings.append(views.meanings(chunk, training.table))
    return bags, np.concatenate(meanings)


def _packed(bags: Sequence[Bag]) -> Iterator[Bag]:
    """The same bags in two large arrays, whose memory can be used again once they are freed."""
    edges = np.cumsum([len(bag.ids) for bag in bags[:-1]], dtype=int)
    return map(Bag, *(np.split(np.concatenate(side), edges) for side in zip(*bags, strict=True)))


def _topical(bag: Bag) -> Bag:
    """A name says what pages are about, not what they look like."""
    kept = ~np.isin(bag.ids & views.VIEW_MASK, views.FORMAL)
    return Bag(bag.ids[kept], bag.counts[kept])


def _tune(
    bags: Sequence[Bag],
    meanings: Floats,
    truth: Truth,
    categories: list[int],
    training: TrainingSet,
    usual: Floats,
) -> Floats:
    taught = np.flatnonzero(truth.any(axis=0))
    columns = np.sort(np.random.default_rng(0).permutation(taught)[:TUNING_CATEGORIES])
    examples = np.flatnonzero(truth[:, columns].any(axis=1))[:TUNING_SAMPLE]
    rows = np.concatenate([examples, len(truth) + columns])
    task = Task(
        truth[examples][:, columns], meanings[rows], [categories[it] for it in columns], training.tree
    )
    return tuned_shares([bags[row] for row in rows], meanings[rows], task, usual)


def _consume(bags: list[Bag], meanings: Floats, vectorizer: Vectorizer, shares: Floats) -> list[Block]:
    """The bags as blocks of rows. The list is emptied on the way, so that both are never held in full."""
    parts = []
    for span in blocks.spans_of(len(bags)):
        count = span.stop - span.start
        parts.append(Block(vectorizer.sparse(bags[:count], shares), meanings[span].reshape(count, -1)))
        del bags[:count]
    return parts


def _solve(parts: list[Block], task: Task) -> tuple[NDArray[np.int32], blocks.Solution]:
    """The solution, and for each feature its row there; that of a dropped feature is one past the last."""
    kept = _telling_features(parts, task.targets)
    rows = np.full(parts[0].sparse.shape[1], len(kept), np.int32)
    rows[kept] = np.arange(len(kept))
    for place, part in enumerate(parts):
        parts[place] = Block(part.sparse[:, kept], part.dense)
    return rows, blocks.solve(parts, task.targets, task.penalties)


def _telling_features(parts: Sequence[Block], targets: Floats) -> NDArray[np.intp]:
    """As many features as there is room for: those whose values gather most in a few categories."""
    count, room = parts[0].sparse.shape[1], max(MAX_COEFFICIENTS // targets.shape[1], MIN_FEATURES)
    if count <= room:
        return np.arange(count)
    members = csr_array(targets > 0, dtype=np.float32)
    sizes = members.sum(axis=0) + 1
    spans = blocks.spans_of(len(targets))
    between = np.zeros(count, np.float32)
    for first in range(0, len(sizes), CATEGORIES_AT_ONCE):
        some = slice(first, first + CATEGORIES_AT_ONCE)
        sums = sum(members[span, some].T.tocsr() @ it.sparse for span, it in zip(spans, parts, strict=True))
        between += (1 / np.sqrt(sizes[some])) @ (sums * sums)
    return np.sort(np.argsort(-between)[:room])
