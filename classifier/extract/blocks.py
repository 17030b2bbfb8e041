"""A page as blocks of text that know where in the tree they stand, and what that says about them."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np
from lxml import etree
from lxml.etree import _Element as Element

from classifier.features.codes import Floats
from classifier.features.text import is_unspaced

BLOCK_TAGS = frozenset(
    """address article aside blockquote body br caption center dd details dialog div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table td th tr
    ul""".split()  # noqa: SIM905
)
SENTENCE = 10  # words, from which a block is prose
CORES = 0.5, 0.75, 0.9  # shares of the prose: the smallest element that holds each is a guess at the article

# What templates call their parts. A name counts only on an element that holds the lesser part of the prose.
_NAMES = {
    "comments": "comment|respond|repl[yi]|disqus|discussion|review",
    "related": "related|recommend|similar|popular|recent|latest|trending|more|next|prev|teaser|card",
    "social": "shar(?:e|ing)|social|follow|newsletter|subscri|sign-?up|promo|advert|sponsor|cta|banner",
    "about": "author|bio|meta|byline|date|tags|categor|signature|profile|user|caption|credit|discl",
    "chrome": "modal|popup|drawer|overlay|widget|toc\\b|header|foot|side|menu|nav|login|search|cart|filter",
    "quotes": "testimonial|slide|carousel|swiper",
    "content": "content|entry|article|post|body|text|prose|description|message|answer",
}
_NAMED = {name: re.compile(f"(?<![a-z])(?:{pattern})") for name, pattern in _NAMES.items()}
_CONTEXTS = "main", "article", "form", "table", "li", "pre", "blockquote", "figure"
_THREAD = re.compile("(?<![a-z])(?:forum|thread|topic|discussion)")
_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")


@dataclass(slots=True)
class Block:
    parent: Element  # the nearest block-level element
    pieces: list[tuple[Element, bool]] = field(default_factory=list)  # an element, and whether it is the tail
    text: str = ""
    linked: int = 0  # characters

    def erase(self) -> None:
        for element, is_tail in self.pieces:
            setattr(element, "tail" if is_tail else "text", None)


def blocks_in(root: Element) -> list[Block]:
    blocks, parents, links = [Block(root)], [root], 0
    for event, element in etree.iterwalk(root, ("start", "end")):
        is_tail = event == "end"
        if element.tag in BLOCK_TAGS and not (element.tag == "br" and parents[-1].tag == "pre"):
            parents.pop() if is_tail else parents.append(element)
            blocks.append(Block(parents[-1]))
        elif element.tag == "a" and "href" in element.attrib:
            links += -1 if is_tail else 1
        if text := element.tail if is_tail else element.text:
            blocks[-1].pieces.append((element, is_tail))
            blocks[-1].text += text
            blocks[-1].linked += len(text.strip()) if links else 0
    for block in blocks:
        block.text = " ".join(block.text.replace("\xad", "").split())
    return [block for block in blocks if block.text]


def lengths(blocks: list[Block]) -> Floats:
    """In words, or what amounts to them."""
    return np.array([len(it.text) / 2 if is_unspaced(it.text) else it.text.count(" ") + 1 for it in blocks])


class Layout:
    """Sums over the blocks in each element, which are always a run of neighbours."""

    def __init__(self, blocks: list[Block]) -> None:
        self.spans: dict[Element, list[int]] = {}
        for place, block in enumerate(blocks):
            self.spans.setdefault(block.parent, [place, 0])[1] = place + 1
        for element in reversed([*blocks[0].parent.getroottree().iter()]):  # each before its parent
            if (span := self.spans.get(element)) and (parent := element.getparent()) is not None:
                around = self.spans.setdefault(parent, span.copy())
                around[:] = min(around[0], span[0]), max(around[1], span[1])
        self.starts, self.stops = np.array([*self.spans.values()]).T
        self._count = len(blocks)

    def totals(self, values: np.ndarray) -> Floats:
        """For each element."""
        running = np.r_[0, np.cumsum(values)]
        found: Floats = running[self.stops] - running[self.starts]
        return found

    def within(self, elements: np.ndarray) -> Floats:
        """For each block, whether it is in any of the chosen elements."""
        steps = np.zeros(self._count + 1)
        np.add.at(steps, self.starts[elements], 1)
        np.add.at(steps, self.stops[elements], -1)
        return (steps.cumsum()[:-1] > 0).astype(np.float32)

    def surrounding(self, values: Floats, weights: Floats, least: float) -> Floats:
        """For each block, the mean value in the smallest element around it that has so much weight."""
        sizes, sums = self.totals(weights), self.totals(values * weights)
        means = np.full(self._count, (values @ weights) / weights.sum())
        for at in np.argsort(-sizes)[: (sizes >= least).sum()]:
            means[self.starts[at] : self.stops[at]] = sums[at] / sizes[at]
        return means

    def smallest(self, elements: np.ndarray) -> Floats:
        """For each block, whether it is in the smallest of the chosen elements."""
        return self.within(np.array([np.where(elements, self.stops - self.starts, self._count + 1).argmin()]))


def describe_blocks(blocks: list[Block], layout: Layout) -> dict[str, Floats]:
    """Features by name. None is a word of the text, so that they hold in any language."""
    size, tags = lengths(blocks), np.array([str(it.tag) for it in layout.spans])
    linked = np.array([min(it.linked / len(it.text), 1) for it in blocks])
    own = np.array([str(it.parent.tag) for it in blocks])
    names = [_HUMP.sub(" ", f"{it.get('class', '')} {it.get('id', '')}").lower() for it in layout.spans]
    prose, copies = size * (1 - linked) * (size >= SENTENCE) + 0.01, Counter(it.text for it in blocks)
    is_lesser = layout.totals(prose) < prose.sum() / 2
    named = {name: np.array([bool(it.search(its)) for its in names]) for name, it in _NAMED.items()}
    is_thread = layout.within(np.array([bool(_THREAD.search(it)) for it in names]) & ~is_lesser)
    styles, alike = [_style(it.parent) for it in blocks], defaultdict[object, float](float)
    for style, amount in zip(styles, prose.tolist(), strict=True):
        alike[style] += amount
    has_story = (layout.totals(own == "h1") > 0) & (layout.totals(prose) >= min(100, prose.sum() / 3))
    first_h1, firsts = (
        np.argmax(own == "h1"),
        {it.text: place for place, it in reversed([*enumerate(blocks)])},
    )
    found = {
        "base": np.ones(len(blocks)),
        "length": np.log(np.minimum(size, 100)),
        "linked": linked,
        "linked nearby": layout.surrounding(linked, size, 40),
        "prose nearby": layout.surrounding(prose / size, size, 100),
        "sentence": [it.text[-1] in ".!?:。！？।؟" for it in blocks],
        "cut short": [it.text.rstrip("]").endswith(("…", "...")) for it in blocks],
        "repeated": [copies[it.text] > 1 for it in blocks],
        "a repeat": [firsts[it.text] != place for place, it in enumerate(blocks)],
        "paragraph": own == "p",
        "h1": own == "h1",
        "heading": np.isin(own, ["h2", "h3", "h4", "h5", "h6"]),
        "above h1": np.arange(len(blocks)) < first_h1,
        "near the end": np.maximum((prose.cumsum() - prose / 2) / prose.sum() - 0.8, 0) * 5,
        "set like the prose": np.log([alike[it] / prose.sum() + 0.01 for it in styles]),
        "with the h1": layout.smallest(has_story),
        "a post in a thread": is_thread * layout.within(named["comments"]),
        **{f"in {tag}": layout.within(tags == tag) for tag in _CONTEXTS},
        "outside main": (tags == "main").any() - layout.within(tags == "main"),
        "in a lesser article": layout.within((tags == "article") & is_lesser),
        **{f"named {name}": layout.within(chosen & is_lesser) for name, chosen in named.items()},
        **{
            f"in core {share}": layout.smallest(layout.totals(prose) >= share * prose.sum())
            for share in CORES
        },
    }
    return {name: np.asarray(values, np.float32) for name, values in found.items()}


def _style(element: Element) -> object:
    return tuple((it.tag, it.get("class")) for it in (element, element.getparent()) if it is not None)
