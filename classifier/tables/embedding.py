"""A static embedding table: a text's meaning is the sum of its tokens' rows."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csr_array
from tokenizers import Tokenizer
from tokenizers.models import WordPiece

from classifier.features.codes import Codebook, Floats, unit
from classifier.features.text import words


class Table:
    def __init__(self, name: str, rows: Floats, tokenizer: Tokenizer) -> None:
        self.name = name  # what a saved model records, and `open_table` finds it by
        self.rows = rows
        self._tokenizer = tokenizer
        self._unknown = {tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")}
        self._pieces = tokenizer.model.tokenize if isinstance(tokenizer.model, WordPiece) else None
        self.tokens = Codebook(self._tokenize)

    @classmethod
    def from_folder(cls, name: str, folder: Path) -> Self:
        """Load a table in model2vec's format."""
        rows = _load_rows(folder / "model.safetensors")
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.no_padding()
        return cls(name, rows, tokenizer)

    @property
    def dimensions(self) -> int:
        return int(self.rows.shape[1])

    def _tokenize(self, word: str) -> list[int]:
        if word.isdigit():
            return []
        if self._pieces and word.isascii():  # normalising would take most of the time, and change nothing
            ids = [token.id for token in self._pieces(word)]
        else:
            ids = self._tokenizer.encode(word, add_special_tokens=False).ids
        return [id for id in ids if id not in self._unknown]

    def embed(self, texts: Iterable[str]) -> Floats:
        """One unit vector for each short text; zero for a text with no known token."""
        return self.embed_split(map(words, texts))

    def embed_split(self, texts: Iterable[Iterable[str]]) -> Floats:
        ids, offsets = self.tokens.rows(texts)
        rows = self.rows
        if rows.dtype == np.float16:  # or SciPy would widen the whole table for each product
            used, places = np.unique(ids, return_inverse=True)
            rows, ids = rows[used].astype(np.float32), places.astype(np.uint32)
        counts = csr_array((np.ones(len(ids), np.float32), ids, offsets), (len(offsets) - 1, len(rows)))
        return unit(counts @ rows)

    def embed_words(self, text: Sequence[str]) -> Floats:
        """The unit vector of one long text, in which repeats of a token count less and less."""
        ids, counts = np.unique(self.tokens.codes(text), return_counts=True)
        return unit(counts.astype(np.float32) ** 0.75 @ self.rows[ids])


def _load_rows(file: Path) -> Floats:
    tensors = load_file(file)
    rows: Floats = tensors["embeddings"]
    if rows.dtype != np.float16:  # half precision is kept, since it is meant to save memory
        rows = rows.astype(np.float32, copy=False)
    if "mapping" in tensors:
        rows = rows[tensors["mapping"]]
    if "weights" in tensors:
        rows = rows * tensors["weights"].astype(np.float32)[:, None]
    return rows
