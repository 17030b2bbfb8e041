"""What the linear method has learnt."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifier.codes import Floats
from classifier.methods.linear.space import Space


class Parameters(NamedTuple):
    """The log odds of a page are its features times the coefficients, plus the bias."""

    categories: list[int]
    space: Space
    shares: Floats  # by view
    rows: NDArray[np.int32]  # of `sparse`, for each feature of the space; the last is zero, for those dropped
    sparse: Floats
    dense: Floats  # by meaning, dimension and category
    bias: Floats
    tempering: Floats
    furniture: dict[str, set[int]]  # by host, the blocks that are left out
