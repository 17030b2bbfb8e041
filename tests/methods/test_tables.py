import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

from classifier.tables import open_table

TOKENS = {"[UNK]": 0, "owl": 1, "oak": 2}
ROWS = np.array([[9, 9], [3, 0], [0, 4]])


@pytest.mark.parametrize(
    "tensors",
    [
        {"embeddings": ROWS.astype(np.float32)},
        {"embeddings": ROWS.astype(np.float16)},
        {"embeddings": ROWS.astype(np.int8)},
        {
            "embeddings": np.eye(2, dtype=np.float16),
            "mapping": np.array([1, 0, 1]),
            "weights": np.array([9.0, 3, 4]),
        },
    ],
    ids=["single", "half", "bytes", "shared rows"],
)
def test_a_table_gives_the_same_vectors_however_its_rows_are_stored(tmp_path, tensors):
    save_file(tensors, tmp_path / "model.safetensors")
    Tokenizer(WordLevel(TOKENS, "[UNK]")).save(str(tmp_path / "tokenizer.json"))
    table = open_table(str(tmp_path))
    vectors, long = table.embed(["oak owl", "zebra", "oak oak"]), table.embed_words(["owl", "oak"])
    assert vectors == pytest.approx(np.array([[0.6, 0.8], [0, 0], [0, 1]]))
    assert long == pytest.approx([0.6, 0.8])
    assert vectors.dtype == long.dtype == np.float32
    assert table.embed([]).shape == (0, 2) and not table.embed_words([]).any()
