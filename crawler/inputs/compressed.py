"""Reading what may be gzipped, whatever it is called."""

import gzip
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader, BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from classifier.errors import InputError

STDIN = Path("-")


@contextmanager
def decompressed(source: Path | bytes) -> Iterator[BinaryIO]:
    """A file, standard input or a response's body."""
    try:
        with ExitStack() as stack:
            file: Any = BufferedReader(BytesIO(source)) if isinstance(source, bytes) else sys.stdin.buffer
            if isinstance(source, Path) and source != STDIN:
                file = stack.enter_context(source.open("rb"))
            if file.peek(2).startswith(b"\x1f\x8b"):
                file = stack.enter_context(gzip.open(file))
            yield file
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        name = source if isinstance(source, Path) else "It"
        raise InputError(f"{name} is a gzip file that is damaged or cut short: {error}.") from error
