"""From words to arrays of integers, at the price of one dictionary look-up a word."""

from collections.abc import Callable, Iterable, Sequence
from struct import pack

import numpy as np
from numpy.typing import NDArray

from classifier.features.text import is_noise

Ids = NDArray[np.uint32]
Floats = NDArray[np.float32]
Rows = NDArray[np.intp]  # places in a matrix

CAPACITY = 120_000  # words remembered, about 16 MB


class Codebook(dict[str, bytes]):
    """Remembers each word's codes as packed bytes, so that a text's codes are one join."""

    def __init__(self, encode: Callable[[str], Sequence[int]]) -> None:
        self._encode = encode

    def __missing__(self, word: str) -> bytes:
        if len(self) >= CAPACITY:
            self.clear()
        codes = () if is_noise(word) else self._encode(word)
        packed = self[word] = pack(f"{len(codes)}I", *codes)
        return packed

    def packed(self, words: Iterable[str]) -> bytes:
        return b"".join(map(self.__getitem__, words))

    def codes(self, words: Iterable[str]) -> Ids:
        return np.frombuffer(self.packed(words), np.uint32)

    def rows(self, texts: Iterable[Iterable[str]]) -> tuple[Ids, NDArray[np.int64]]:
        """The codes of many texts end to end, and the offsets between them, as a CSR matrix has them."""
        packed = list(map(self.packed, texts))
        return np.frombuffer(b"".join(packed), np.uint32), np.cumsum([0, *map(len, packed)]) // 4


def unit(vectors: Floats) -> Floats:
    """Scale the last axis to length one. Zero stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    scaled: Floats = vectors / np.maximum(lengths, 1e-9)
    return scaled
