"""From bytes to a page, for each kind of document that can be read."""

import io
import logging
import re
import time
from typing import Any

from w3lib.encoding import html_to_unicode

from classifier.errors import InputError, LimitError
from classifier.extract import Document, read_html
from classifier.extract.titles import MAX_TITLE, is_placeholder
from classifier.page import Page

MAX_SIZE = 10_000_000  # bytes
PDF_PAGES = 20  # the start of a document tells its topic
PDF_SECONDS = 0.7  # of CPU, after which the text found so far has to do
PDF_FIGURE = 100_000  # bytes of drawing commands, from which only those that write text are read

HTML_TYPES = ("text/html", "application/xhtml+xml")
TEXT_TYPES = ("text/plain", "text/markdown")
PDF_TYPES = ("application/pdf", "application/x-pdf")
XML_TYPES = ("application/xml", "text/xml")  # which are read only if they turn out to be XHTML
_DOWNLOADS = ("octet-stream", "force-download", "x-download", "download", "unknown")
UNKNOWN_TYPES = ("", "binary/octet-stream", *(f"application/{it}" for it in _DOWNLOADS))  # the content tells

_TAG = re.compile(
    r"<(?:!doctype\s+html|html|head|body|title|meta|p|div|h[1-6]|a\s|br|table|frameset)\b", re.I
)
_BINARY = re.compile("[\x00-\x08\x0e-\x1a]")


def media_type(content_type: str) -> str:
    return re.split(r"[;,\n]", content_type)[0].strip().lower()


def is_readable(content_type: str) -> bool:
    return media_type(content_type) in (*HTML_TYPES, *TEXT_TYPES, *PDF_TYPES, *XML_TYPES, *UNKNOWN_TYPES)


def read_document(body: bytes, url: str = "", content_type: str = "") -> Document:
    """Read HTML, a PDF or plain text. Raises InputError, with a short reason, for anything else."""
    kind = media_type(content_type)
    if len(body) > MAX_SIZE:
        raise LimitError(f"larger than {MAX_SIZE // 10**6} MB")
    if not is_readable(kind):
        raise InputError(f"not a page ({kind})")
    if body[:1024].lstrip().startswith(b"%PDF-") or kind in PDF_TYPES:
        return Document(_read_pdf(body, url))
    text = html_to_unicode(content_type, body, url=url or None)[1]
    has_tags = _TAG.search(text, 0, 10_000)
    if not has_tags and len(_BINARY.findall(text, 0, 2_000)) > max(len(text[:2_000]) / 50, 2):
        raise InputError("not a page (binary data)")
    if kind in XML_TYPES and not re.search(r"<html[\s>]", text[:2_000]):
        raise InputError(f"not a page ({kind})")
    if kind in (*HTML_TYPES, *XML_TYPES) or (kind in UNKNOWN_TYPES and has_tags):
        return read_html(text, url)
    return Document(_titled(text, url))


def _titled(text: str, url: str, title: str = "") -> Page:
    first_line = text.lstrip()[:MAX_TITLE].partition("\n")[0].strip("#= \r\0")
    return Page.from_text(text, url, " ".join((title or first_line).split())[:MAX_TITLE])


class _OutOfTimeError(BaseException):
    """Not an Exception, because pypdf swallows those inside embedded forms."""


def _read_pdf(body: bytes, url: str) -> Page:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it reports every flaw that it works around
    deadline = time.process_time() + PDF_SECONDS
    texts: list[str] = []
    title = ""

    def check_time(*_: object) -> None:
        if time.process_time() > deadline:
            raise _OutOfTimeError

    try:
        reader = PdfReader(io.BytesIO(body))
        title = str((reader.metadata and reader.metadata.title) or "")
        for page in reader.pages[:PDF_PAGES]:
            _drop_figures(page)
            texts.append(page.extract_text(visitor_operand_before=check_time))
    except _OutOfTimeError:
        if not texts:
            raise LimitError("a PDF that takes too long to read") from None
    except Exception as error:  # pypdf raises all kinds on damaged files
        raise InputError("a PDF that is damaged or locked") from error
    text, title = (it.encode(errors="replace").decode() for it in ("\n\n".join(texts), title))
    return _titled(text, url, "" if is_placeholder(title) else title)


def _drop_figures(page: Any) -> None:
    """pypdf takes seconds over a map or a chart, before it comes to any text."""
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    resources = page.get("/Resources", DictionaryObject()).get_object()
    forms = resources.get("/XObject", DictionaryObject()).get_object()
    for name in [it for it in forms if forms[it].get("/Subtype") == "/Form"]:
        if len(commands := forms[name].get_data()) > PDF_FIGURE:
            (light := DecodedStreamObject()).update(forms[name])
            light.set_data(_text_commands(commands))
            forms[name] = light
    if (contents := page.get_contents()) is not None and len(commands := contents.get_data()) > PDF_FIGURE:
        page[NameObject("/Contents")] = light = DecodedStreamObject()
        light.set_data(_text_commands(commands))


def _text_commands(commands: bytes) -> bytes:
    blocks = (
        part.partition(b"ET\n")[0] for part in re.split(rb"\bBT\b", re.sub(rb"\bET\b", b"ET\n", commands))[1:]
    )
    return b"".join(b"BT%sET\n" % block for block in blocks)[: 2 * PDF_FIGURE].rpartition(b"ET\n")[0] + b"ET"
