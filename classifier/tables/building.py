"""The built-in tables, each made once from a public sentence model."""

import json
import logging
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file
from tokenizers import Tokenizer

from classifier.errors import TableUnavailableError
from classifier.features.codes import Floats, unit

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

logger = logging.getLogger(__name__)

DEFAULT_TABLE = "english"
MULTILINGUAL = "multilingual"

# So that every user's table is the same, whatever its publisher uploads later.
REVISIONS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
PATIENCE = 15  # seconds to wait for a sign of the model hub
COMMON = 3e-5  # the frequency at which a multilingual token counts half


def build(name: str, folder: Path) -> None:
    repository, files, recipe = RECIPES[name]
    tokenizer_file, model_file = downloaded(name) or _download(repository, files, name)
    rows = recipe(tokenizer_file, model_file)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (draft := Path(scratch, name)).mkdir()
            save_file({"embeddings": rows}, draft / "model.safetensors")
            shutil.copyfile(tokenizer_file, draft / "tokenizer.json")
            (draft / "config.json").write_text(json.dumps({"normalize": True, "source": repository}))
            draft.rename(folder)
    except OSError as error:
        if not folder.exists():  # else another process finished first
            message = (
                f"The {name} table cannot be kept in {folder.parent} ({error.strerror}); set WEBGROVE_CACHE."
            )
            raise TableUnavailableError(message) from error


def downloaded(name: str) -> list[str] | None:
    """The files that a table is made from, if an earlier download left them all here."""
    from huggingface_hub import try_to_load_from_cache

    repository, files, _ = RECIPES[name]
    found = (try_to_load_from_cache(repository, file, revision=REVISIONS[repository]) for file in files)
    cached = [path for path in found if isinstance(path, str)]
    return cached if len(cached) == len(files) else None


def sentence_vectors(session: "InferenceSession", ids: NDArray[np.int64]) -> Floats:
    """Run rows of tokens, all of one length, through a sentence model."""
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    vectors: Floats = session.run(None, inputs)[0].mean(axis=1)
    return vectors


def _download(repository: str, files: Sequence[str], name: str) -> list[str]:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.utils.tqdm import disable_progress_bars

    pinned = REVISIONS[repository]
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        # The download itself would retry for half a minute before it admitted to being offline.
        get_hf_file_metadata(hf_hub_url(repository, files[0], revision=pinned), token=False, timeout=PATIENCE)
        logger.warning("Downloading %s from huggingface.co, once, for the %s table.", repository, name)
        with disable_progress_bars():
            return [hf_hub_download(repository, file, revision=pinned, token=False) for file in files]
    except Exception as error:
        message = f"The {name} table could not be downloaded from huggingface.co ({type(error).__name__})."
        raise TableUnavailableError(message) from error


def _distil(tokenizer_file: str, model_file: str) -> Floats:
    """Run every token through a sentence model on its own."""
    from onnxruntime import InferenceSession

    tokenizer = Tokenizer.from_file(tokenizer_file)
    session = InferenceSession(model_file)
    start, end = tokenizer.token_to_id("[CLS]"), tokenizer.token_to_id("[SEP]")
    sentences = np.array([(start, id, end) for id in range(tokenizer.get_vocab_size())], np.int64)
    rows = unit(np.concatenate([sentence_vectors(session, ids) for ids in np.array_split(sentences, 60)]))
    return unit(rows - rows.mean(axis=0)) * _rarity(tokenizer)[:, None]


def _rarity(tokenizer: Tokenizer) -> Floats:
    """Smooth inverse frequency, by Zipf's law from a token's rank. Single letters count as common."""
    tokens = [tokenizer.id_to_token(id) or "[" for id in range(tokenizer.get_vocab_size())]
    is_word = np.array([len(token.removeprefix("##")) > 1 and token[0] != "[" for token in tokens])
    rank = np.where(is_word, np.cumsum(is_word), 30)
    rarity: Floats = (rank / (rank + 500)).astype(np.float32)
    return rarity


def _take_inputs(tokenizer_file: str, model_file: str) -> NDArray[np.float16]:
    """A sentence model's own input rows. Running its 250,000 tokens through it would take many minutes."""
    with safe_open(model_file, "np") as tensors:
        rows = tensors.get_tensor("embeddings.word_embeddings.weight")
    scores = [score for _, score in json.loads(Path(tokenizer_file).read_bytes())["model"]["vocab"]]
    frequencies = np.exp(scores, dtype=np.float32)
    rows -= rows.mean(axis=0)
    rows = unit(rows[: len(scores)])
    rows *= (COMMON / (COMMON + frequencies))[:, None]
    return rows.astype(np.float16)


# By name: the public model, the files of it that are needed, and what makes a table of them.
RECIPES: dict[str, tuple[str, list[str], Callable[[str, str], NDArray[np.floating]]]] = {
    DEFAULT_TABLE: ("Xenova/all-MiniLM-L6-v2", ["tokenizer.json", "onnx/model_quantized.onnx"], _distil),
    MULTILINGUAL: (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        ["tokenizer.json", "model.safetensors"],
        _take_inputs,
    ),
}
