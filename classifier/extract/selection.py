"""Which blocks of a page are its article.

One logistic model judges each block alone. A second also hears what the first said of the blocks around it.
`benchmarks.reading` writes their weights.
"""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np
from lxml.etree import _Element as Element
from scipy.ndimage import find_objects, label, uniform_filter1d
from scipy.special import expit

from classifier.extract.blocks import Block, Layout, describe_blocks, lengths
from classifier.extract.markdown import is_for_layout
from classifier.features.codes import Floats

Weights = Mapping[str, float]
Columns = dict[str, Floats]

KEPT = 0.45  # the chance from which a block is kept; a lost sentence does more harm than a stray one
LEAST = 0.2  # of the text: a model that keeps less has not understood the page
BRIEF = 150  # words; a page with fewer has no room for anything but its own


@cache
def fitted() -> list[Weights]:
    weights: list[Weights] = json.loads(files(__package__).joinpath("block_weights.json").read_bytes())
    return weights


def chances(columns: Columns, weights: Weights) -> Floats:
    found: Floats = expit(sum(weight * columns[name] for name, weight in weights.items()))
    return found


def opinions(first: Floats, size: Floats, layout: Layout) -> Columns:
    """What the first model's chances say of each block's surroundings."""
    kept = first * size
    before, gain = kept.cumsum() - kept, layout.totals((first - 0.5) * size)
    return {
        **{f"neighbours {it}": uniform_filter1d(kept, it) / uniform_filter1d(size, it) for it in (3, 9)},
        **{f"container {it}": layout.surrounding(first, size, it) for it in (50, 300)},
        "next": np.r_[first[1:], 0],
        "best container": layout.within(np.array([gain.argmax()])),
        "amid the text": np.minimum(np.minimum(before, kept.sum() - before - kept) / 100, 1),
    }


def select(blocks: list[Block], models: list[Weights] | None = None) -> list[bool]:
    first, second = models or fitted()
    columns = describe_blocks(blocks, layout := Layout(blocks))
    size, is_plain = lengths(blocks), columns["linked"] < 0.5
    judged = chances(columns | opinions(chances(columns, first), size, layout), second)
    for element, (start, stop) in layout.spans.items():
        if _is_whole(element):
            judged[start:stop] = np.average(judged[start:stop], weights=size[start:stop])
    kept = judged >= KEPT
    if size[kept].sum() < LEAST * size[is_plain].sum() or size.sum() < BRIEF:
        kept |= is_plain
    # Code, tables and lists have no sentences to show for themselves. They go with the text around them.
    is_inset = is_plain & (columns["in pre"] + columns["in table"] + columns["in li"] > 0)
    runs, _ = label(is_inset)
    for (run,) in find_objects(runs):
        kept[run] |= kept[run.start - 1 : run.start].any() and columns["in core 0.75"][run.start] > 0
    for place in np.flatnonzero(is_plain & (columns["heading"] + columns["h1"] > 0))[::-1]:
        kept[place] |= kept[place + 1 : place + 2].any()
    return list(map(bool, kept))


def _is_whole(element: Element) -> bool:
    """Whether it is code or a table of data, which are kept or dropped in one piece."""
    return element.tag == "pre" or (element.tag == "table" and not is_for_layout(element))
