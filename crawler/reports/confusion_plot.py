"""A picture of which categories are taken for which."""

import logging
import warnings
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from classifier.errors import InputError, WebgroveError
from classifier.evaluation import Evaluation
from crawler.messages import how_to_install, printable

logger = logging.getLogger(__name__)

FORMATS = (".png", ".svg", ".pdf")
MAX_CATEGORIES = 40  # those with the most mistakes; more could not be read
MAX_LABEL = 40


def check(path: Path) -> None:
    """Refuse now what would fail once all the work is done."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path} must end in one of {', '.join(FORMATS)}.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to save the plot in.")
    if find_spec("matplotlib") is None:
        raise WebgroveError(f"A plot needs matplotlib. {how_to_install('plot')}.")


def save(result: Evaluation, method: str, path: Path) -> None:
    from matplotlib.figure import Figure

    scores, outcomes = result.categories(), result.outcomes()
    worst = sorted(scores, key=lambda it: it.examples * (it.recall - 1))[:MAX_CATEGORIES]
    ids = [score.category for score in scores if score in worst]
    counts = np.array([[outcomes[truth, answer] for answer in ids] for truth in ids])
    shares = counts / np.array([[score.examples or 1] for score in scores if score in worst])
    labels = [_label(result.tree.path(id)) for id in ids]

    side = 4 + 0.35 * len(ids)
    axes = Figure(figsize=(side, side)).subplots()
    axes.imshow(shares, cmap="Greens", vmin=0, vmax=1)
    axes.set_xticks(
        range(len(ids)), labels, rotation=45, ha="right", rotation_mode="anchor", parse_math=False
    )
    axes.set_yticks(range(len(ids)), labels, parse_math=False)
    shown = f", the {len(ids)} categories with the most mistakes" if len(ids) < len(scores) else ""
    axes.set(xlabel="Filed in", ylabel="Belongs in", title=f"{method}: {result.accuracy:.1%} right{shown}")
    for row, column in zip(*counts.nonzero(), strict=True):
        colour = "white" if shares[row, column] > 0.6 else "black"
        axes.text(column, row, str(counts[row, column]), ha="center", va="center", color=colour, size=8)
    with warnings.catch_warnings(record=True) as caught:
        axes.figure.savefig(path, dpi=120, bbox_inches="tight")  # type: ignore[union-attr]
    if any("Glyph" in str(warning.message) for warning in caught):
        logger.warning("The plot's font lacks some letters of the category names.")


def _label(path: str) -> str:
    return printable(path if len(path) <= MAX_LABEL else "…" + path[1 - MAX_LABEL :])
