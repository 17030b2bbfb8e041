"""Section weights as a user types them."""

import math
from collections.abc import Mapping

from classifier.errors import InputError
from classifier.page import DEFAULT_WEIGHTS, Section

MAX_WEIGHT = 1000


def parse_weights(text: str) -> dict[Section, float]:
    """Every section's weight, given some as in `title=4,body=1`. The others keep their defaults."""
    weights = dict(DEFAULT_WEIGHTS)
    for part in filter(str.strip, text.split(",")):
        name, _, number = part.partition("=")
        weights[_section(name)] = _weight(number, part)
    if not any(weights.values()):
        raise InputError("Every section has the weight 0, which leaves no text to learn from.")
    return weights


def named_weights(saved: Mapping[str, float] | Mapping[Section, float]) -> dict[Section, float]:
    return {Section(name): weight for name, weight in saved.items()}


def _section(name: str) -> Section:
    try:
        return Section(name.strip().lower().replace("-", "_"))
    except ValueError:
        raise InputError(f"{name.strip()!r} is no section. Expected one of {', '.join(Section)}.") from None


def _weight(number: str, part: str) -> float:
    try:
        weight = float(number)
    except ValueError:
        weight = math.nan
    if not 0 <= weight <= MAX_WEIGHT:
        raise InputError(f"{part.strip()!r} needs a weight from 0 to {MAX_WEIGHT}, as in title=4,body=1.")
    return weight
