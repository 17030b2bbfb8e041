"""The sentence model that the English table is made from, for the few texts that are worth its time."""

from collections.abc import Iterable
from functools import cache
from typing import Protocol

import numpy as np
from tokenizers import Tokenizer

from classifier.features.codes import Floats, unit
from classifier.tables.building import DEFAULT_TABLE, downloaded, sentence_vectors
from classifier.tables.embedding import Table

TOKENS = 48  # read of each text: a title and a sentence or two, where a page says what kind of thing it is


class Embedder(Protocol):
    def embed(self, texts: Iterable[str]) -> Floats:
        """One unit vector for each short text."""


class Encoder:
    """It knows what words mean together, which a table does not, and takes a hundred times as long."""

    def __init__(self, tokenizer_file: str, model_file: str) -> None:
        from onnxruntime import InferenceSession, SessionOptions

        options = SessionOptions()
        options.intra_op_num_threads, options.enable_cpu_mem_arena = 1, False
        self._session = InferenceSession(model_file, options)
        self._tokenizer = Tokenizer.from_file(tokenizer_file)
        self._tokenizer.enable_truncation(TOKENS)
        self._tokenizer.no_padding()

    def embed(self, texts: Iterable[str]) -> Floats:
        # One at a time: the model scales its numbers to each batch, so texts would affect each other.
        tokens = (self._tokenizer.encode(text.encode(errors="replace").decode()).ids for text in texts)
        return unit(np.vstack([sentence_vectors(self._session, np.array([ids])) for ids in tokens]))


@cache
def best_embedder(table: Table) -> Embedder:
    """The table's own sentence model if that is still on this machine, and otherwise the table."""
    files = downloaded(DEFAULT_TABLE) if table.name == DEFAULT_TABLE else None
    return Encoder(*files) if files else table
