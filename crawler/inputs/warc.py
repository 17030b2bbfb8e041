"""The responses in a web archive."""

import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import brotli
from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed

from classifier.documents import MAX_SIZE, read_document
from classifier.errors import InputError
from classifier.page import Page
from crawler.inputs.reading import Fault, Reading
from crawler.urls import is_web

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_CONTENTS = ("response", "resource", "conversion")  # the last is the text in a WET file


def read_warc(path: Path) -> Iterator[Reading]:
    with path.open("rb") as file:
        try:
            for record in WARCIterator(file):
                url = record.rec_headers.get_header("WARC-Target-URI", "").strip("<>")
                reading = _read_record(record, url) if record.rec_type in _CONTENTS and is_web(url) else None
                while record.raw_stream.read(MAX_SIZE):
                    pass
                if record.raw_stream.limit:  # bytes that the record promised and does not have
                    raise EOFError
                if reading:
                    yield reading
        except (ArchiveLoadFailed, EOFError, AttributeError, zlib.error):
            yield Reading(str(path), reason="not a WARC file, or damaged from here on", fault=Fault.MALFORMED)


def _read_record(record: Any, url: str) -> Reading:
    if record.http_headers and not (status := record.http_headers.get_statuscode()).startswith("2"):
        return Reading(url, reason=f"HTTP {status}")
    content_type = (record.http_headers or record.rec_headers).get_header("Content-Type", "")
    try:
        document = read_document(_body(record), content_type=content_type)
    except InputError as error:
        return Reading(url, reason=str(error))
    return Reading(url, Page.build(url, document.page.sections))


def _body(record: Any) -> bytes:
    """Up to just past the size limit. warcio knows only gzip and deflate."""
    encoding = record.http_headers.get_header("Content-Encoding", "").lower() if record.http_headers else ""
    if encoding in ("br", "zstd"):
        record.http_headers.remove_header("Content-Encoding")
    body: bytes = record.content_stream().read(MAX_SIZE + 1)
    # Some archivers keep the header and store the body decoded.
    with suppress(brotli.error, zstd.ZstdError):
        if encoding == "br":
            body = brotli.Decompressor().process(body, output_buffer_limit=MAX_SIZE + 1) or body
        elif encoding == "zstd":
            body = zstd.ZstdDecompressor().decompress(body, MAX_SIZE + 1)
    return body
