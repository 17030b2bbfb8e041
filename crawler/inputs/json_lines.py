"""Pages as JSON Lines: an object a line, with `html` or `text`, and perhaps `url` and `title`."""

import codecs
import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from classifier.documents import MAX_SIZE
from classifier.errors import InputError, LimitError
from classifier.extract import read_html
from classifier.extract.titles import MAX_TITLE
from classifier.page import Page
from crawler.inputs.compressed import STDIN, decompressed
from crawler.inputs.reading import Fault, Reading

MAX_LINE = 6 * MAX_SIZE  # bytes; an escaped character takes six


def read_json_lines(path: Path) -> Iterator[Reading]:
    with decompressed(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), b""), start=1):
            source = f"{'standard input' if path == STDIN else path}, line {number}"
            if len(line) > MAX_LINE:
                raise InputError(f"{source}: longer than {MAX_LINE // 10**6} MB. Expected one page a line.")
            if line.removeprefix(codecs.BOM_UTF8).strip():
                yield _read_line(line, source)


def _read_line(line: bytes, source: str) -> Reading:
    fields = {}
    try:
        fields = _parse(line)
        return Reading(source, _page(fields), fields=fields)
    except InputError as error:
        fault = Fault.NO_PAGE if isinstance(error, LimitError) else Fault.MALFORMED
        return Reading(source, reason=str(error), fault=fault, fields=fields)


def _parse(line: bytes) -> dict[str, object]:
    expected = 'Expected JSON Lines: on each line one object, such as {"text": "…"}'
    try:
        fields = json.loads(line.decode("utf-8-sig"), strict=False)
    except UnicodeDecodeError:
        raise InputError("not UTF-8. Save the file as UTF-8") from None
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON ({error.msg}, column {error.colno}). {expected}") from None
    except (RecursionError, ValueError):
        raise InputError(f"not JSON that can be read. {expected}") from None
    if not isinstance(fields, dict):
        raise InputError(f"not an object. {expected}")
    return fields


def _page(fields: Mapping[str, object]) -> Page:
    if "html" not in fields and "text" not in fields:
        raise InputError("neither `html` nor `text` is given")
    html, text, url, title = (_text(fields, name) for name in ("html", "text", "url", "title"))
    if html:
        return Page.build(url.strip(), read_html(html).page.sections)
    return Page.from_text(text, url.strip(), " ".join(title.split())[:MAX_TITLE])


def _text(fields: Mapping[str, object], name: str) -> str:
    value = fields.get(name)
    if not isinstance(value, str | None):
        raise InputError(f"`{name}` is not a string")
    encoded = (value or "").encode(errors="replace")  # JSON can spell half of a surrogate pair
    if len(encoded) > MAX_SIZE:
        raise LimitError(f"larger than {MAX_SIZE // 10**6} MB")
    return encoded.decode()
