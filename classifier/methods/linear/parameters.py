"""What the linear method has learnt."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifier.features.codes import Floats
from classifier.methods.linear.vectorizer import Vectorizer


class Parameters(NamedTuple):
    """The log odds of a page are its features times the coefficients, plus the bias."""

    vectorizer: Vectorizer
    boilerplate: dict[str, set[int]]  # by host, the blocks that are left out
    categories: list[int]
    shares: Floats  # by view
    rows: NDArray[np.int32]  # of `sparse`, for each feature known; the last is zero, for those dropped
    sparse: Floats
    dense: Floats  # by meaning, dimension and category
    bias: Floats
    tempering: Floats
