"""Models as bytes: arrays and JSON under a format number, never pickle."""

import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from classifier.errors import WebgroveError

FORMAT = 1

State = dict[str, Any]  # JSON values, with arrays at any depth


def pack(state: Mapping[str, Any]) -> bytes:
    arrays: dict[str, Any] = {}

    def set_aside(array: np.ndarray | np.generic) -> object:
        if isinstance(array, np.generic):
            return array.item()
        name = f"array{len(arrays)}"
        arrays[name] = array
        return {"$array": name}

    header = json.dumps({"format": FORMAT, "state": state}, default=set_aside).encode()
    file = io.BytesIO()
    np.savez(file, header=np.frombuffer(header, np.uint8), allow_pickle=False, **arrays)
    return file.getvalue()


def unpack(data: bytes) -> State:
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        text = arrays["header"].tobytes()
        header = json.loads(text, object_hook=lambda it: arrays[it["$array"]] if "$array" in it else it)
    if header["format"] > FORMAT:
        raise WebgroveError("This model was saved by a newer webgrove. Upgrade webgrove to use it.")
    state: State = header["state"]
    return state
