"""Where embedding tables come from: built once from a public model, then read from the cache."""

import json
import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from safetensors.numpy import save_file
from tokenizers import Tokenizer

from classifier.codes import Floats, unit
from classifier.embedding import Table
from classifier.errors import InputError, WebgroveError
from classifier.page import Page, Section
from classifier.text import is_noise, words

logger = logging.getLogger(__name__)

DEFAULT_TABLE = "english"
MULTILINGUAL = "multilingual"
WORDS_ONLY = "none"

# The share of a text's words that the English table knows whole: below the first it is noise, above the second sound.
FOREIGN, FAMILIAR = 0.2, 0.45
FOREIGN_PAGES = 0.2  # the share of foreign pages from which the multilingual table is worth its size


class TableUnavailableError(WebgroveError):
    """A built-in table is not cached and cannot be downloaded."""


def choose_table(name: str | None) -> Table | None:
    """The table for a new model. Only the default, asked for by `None`, may fall back to words alone."""
    name = name or os.environ.get("WEBGROVE_TABLE")
    try:
        return open_table(name or DEFAULT_TABLE)
    except TableUnavailableError as error:
        if name:
            raise
        logger.warning("%s Working on words alone.", error)
        return None


@cache
def open_table(name: str) -> Table | None:
    """A built-in table by name, the model2vec folder at that path, or nothing for `none`."""
    if name == WORDS_ONLY:
        return None
    if name in _RECIPES:
        folder = Path(os.environ.get("WEBGROVE_CACHE") or user_cache_path("webgrove")) / f"{name}-1"
        if not folder.exists():
            _build(name, folder)
        return Table.from_folder(name, folder)
    folder = Path(name).expanduser().resolve()
    if not all((folder / file).is_file() for file in ("model.safetensors", "tokenizer.json")):
        choices = ", ".join([*_RECIPES, WORDS_ONLY])
        raise InputError(f"{name!r} is no embedding table. Expected {choices} or a model2vec folder.")
    return Table.from_folder(str(folder), folder)


def familiarity(text: str, table: Table) -> float:
    """How far the table's vector for this text can be trusted, from 0 to 1."""
    if table.name != DEFAULT_TABLE:
        return 1
    telling = [word for word in words(text) if not word.isdigit() and not is_noise(word)]
    known = sum(word.isascii() and len(word) > 2 and len(table.tokens[word]) == 4 for word in telling)
    return min(max((known / (len(telling) or 1) - FOREIGN) / (FAMILIAR - FOREIGN), 0), 1)


def suggest_table(pages: Sequence[Page], table: Table | None) -> str | None:
    """A line of advice if these examples would be better served by another table."""
    if table is None:
        return None
    texts = [text for page in pages[:: len(pages) // 200 + 1] if (text := page.sections[Section.BODY][:1000])]
    foreign = sum(familiarity(text, table) < 0.5 for text in texts)
    if foreign <= FOREIGN_PAGES * len(texts):
        return None
    return (
        f"{foreign / len(texts):.0%} of the examples do not seem to be in English. They are learnt from their words;"
        f" the table `{MULTILINGUAL}` (--table {MULTILINGUAL}, a 480 MB download) would add their meaning."
    )


def _build(name: str, folder: Path) -> None:
    repository, recipe = _RECIPES[name]
    logger.warning("Downloading %s from huggingface.co, once, for the %s table.", repository, name)
    rows, tokenizer = recipe(repository)
    folder.parent.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(dir=folder.parent))
    save_file({"embeddings": rows}, draft / "model.safetensors")
    tokenizer.save(str(draft / "tokenizer.json"))
    (draft / "config.json").write_text(json.dumps({"normalize": True, "source": repository}))
    try:
        draft.rename(folder)
    except OSError:  # another process finished first
        shutil.rmtree(draft)


def _download(repository: str, file: str) -> str:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    try:
        return hf_hub_download(repository, file)
    except Exception as error:
        message = f"{repository} could not be downloaded ({type(error).__name__})."
        raise TableUnavailableError(message) from error


def _distil(repository: str) -> tuple[Floats, Tokenizer]:
    """Run every token through a sentence model on its own."""
    from onnxruntime import InferenceSession

    tokenizer = Tokenizer.from_file(_download(repository, "tokenizer.json"))
    session = InferenceSession(_download(repository, "onnx/model_quantized.onnx"))
    start, end = tokenizer.token_to_id("[CLS]"), tokenizer.token_to_id("[SEP]")
    sentences = np.array([(start, id, end) for id in range(tokenizer.get_vocab_size())], np.int64)
    outputs = []
    for ids in np.array_split(sentences, 60):
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        outputs.append(session.run(None, inputs)[0].mean(axis=1))
    rows = unit(np.concatenate(outputs))
    return unit(rows - rows.mean(axis=0)) * _rarity(tokenizer)[:, None], tokenizer


def _rarity(tokenizer: Tokenizer) -> Floats:
    """Smooth inverse frequency, by Zipf's law from a token's rank. Single letters count as common."""
    tokens = [tokenizer.id_to_token(id) for id in range(tokenizer.get_vocab_size())]
    is_word = np.array([len(token.removeprefix("##")) > 1 and token[0] != "[" for token in tokens])
    rank = np.where(is_word, np.cumsum(is_word), 30)
    return (rank / (rank + 500)).astype(np.float32)


_RECIPES: dict[str, tuple[str, Callable[[str], tuple[Floats, Tokenizer]]]] = {
    "english": ("Xenova/all-MiniLM-L6-v2", _distil),
}
