"""A WARC file that runs add to, and that holds only whole records however a run ends."""

import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from http.client import responses
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from classifier.errors import InputError, WebgroveError

CHUNK = 1 << 16

_START = b"WARC/"


class Archive:
    def __init__(self, file: BinaryIO, path: Path) -> None:
        self._file, self._path = file, path
        writer = self._writer()
        self._append(writer, writer.create_warcinfo_record(path.name, {"software": "webgrove"}))

    def add(
        self, url: str, status: int, headers: Iterable[tuple[bytes, bytes]], body: bytes, *, is_whole: bool
    ) -> None:
        # The chunks have been joined, and a reader must not look for them.
        lines = [b"%s: %s" % it for it in headers if it[0].lower() != b"transfer-encoding"]
        head = b"\r\n".join(
            [f"HTTP/1.1 {status} {responses.get(status, 'Unknown')}".encode(), *lines, b"", b""]
        )
        writer, notes = self._writer(), {} if is_whole else {"WARC-Truncated": "length"}
        record = writer.create_warc_record(
            url, "response", io.BytesIO(head + body), len(head) + len(body), warc_headers_dict=notes
        )
        self._append(writer, record)

    def _writer(self) -> Any:
        from warcio.warcwriter import BufferWARCWriter  # slow to import, and most crawls keep no archive

        return BufferWARCWriter(gzip=_is_packed(self._path))

    def _append(self, writer: Any, record: Any) -> None:
        writer.write_record(record)
        try:
            self._file.write(writer.get_contents())
            self._file.flush()
        except OSError as error:
            raise WebgroveError(f"{self._path} cannot be written: {error.strerror}.") from None


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    """A record that a kill left unfinished is taken off. Its page is fetched again."""
    with ExitStack() as stack:
        try:
            file = stack.enter_context(path.open("a+b"))
            stack.enter_context(FileLock(f"{path.resolve()}.lock", blocking=False))
            file.seek(0)
            file.truncate((_whole_members if _is_packed(path) else _whole_records)(file))
        except Timeout:
            raise InputError(f"Another crawl is writing to {path}. Give each its own WARC file.") from None
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror}.") from None
        except (ValueError, zlib.error):
            raise InputError(f"{path} is no WARC file, or a damaged one, and was left alone.") from None
        yield Archive(file, path)


def _is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _whole_members(file: BinaryIO) -> int:
    """The bytes that whole records take up. Each is a gzip member of its own."""
    end, start, member = 0, b"", zlib.decompressobj(31)
    while data := file.read(CHUNK):
        start = (start + member.decompress(data))[: len(_START)]
        if not _START.startswith(start):
            raise ValueError
        if member.eof:
            end = file.seek(-len(member.unused_data), io.SEEK_CUR)
            start, member = b"", zlib.decompressobj(31)
    return end


def _whole_records(file: BinaryIO) -> int:
    end, size = 0, file.seek(0, io.SEEK_END)
    while file.seek(end) < size:
        head, is_complete, _ = file.read(CHUNK).partition(b"\r\n\r\n")
        if not _START.startswith(head[: len(_START)]):
            raise ValueError
        if not is_complete:
            break
        length = int(head.lower().partition(b"\ncontent-length:")[2].partition(b"\r")[0])
        if (following := end + len(head) + abs(length) + 2 * len(is_complete)) > size:
            break
        end = following
    return end
