"""The JSON that pages carry for machines: schema.org's JSON-LD, and the data of a Next.js application."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from typing import Any

from lxml.etree import _Element as Element

from classifier.page import PARAGRAPH_LENGTH

Thing = dict[str, Any]

MAX_THINGS = 50

_NOT_TEXT = re.compile(r"i18n|intl|locale|translation|messages|related|seo|meta|nav|menu|footer|cookie", re.I)
_MARKUP = re.compile(r"</?(?:p|br|div|h[1-6]|li|a|b|i|em|strong)\b[^<>]*>")
_SENTENCE = re.compile(r"\w \w+ \w+ \w+[.!?,]|[。！？।]")


def linked_data(root: Element) -> list[Thing]:
    """What the page describes at its top level. Comments, reviews and related pages lie deeper."""
    things = []
    for script in root.iter("script"):
        if script.get("type", "").strip().lower() == "application/ld+json":
            for top in _things(_loaded(script)):
                things += [top, *_things(top.get("@graph")), *_things(top.get("mainEntity"))]
    return things[:MAX_THINGS]


def name_in(value: object, things: list[Thing]) -> str:
    """The name of a person or body, or of several, wherever in the graph it is given."""
    names = []
    for it in value[:MAX_THINGS] if isinstance(value, list) else [value]:
        if isinstance(it, dict):
            same = [other for other in things if "@id" in it and other.get("@id") == it["@id"]]
            it = next((other["name"] for other in (it, *same) if "name" in other), None)
        if isinstance(it, str) and it.strip() and "://" not in it:
            names.append(it.strip())
    return ", ".join(dict.fromkeys(names))


def embedded_text(root: Element) -> str:
    """As markup, the prose that scripts would put on the page."""
    given = (it.get("articleBody") or it.get("text") for it in linked_data(root))
    texts = [it for it in given if isinstance(it, str)]
    for script in root.iter("script"):
        if not texts and script.get("id") == "__NEXT_DATA__":
            texts = list(_prose(_loaded(script)))
    return "".join(
        f"<div>{text}</div>"
        if _MARKUP.search(text)
        else "".join(f"<p>{escape(it)}" for it in text.split("\n"))
        for text in dict.fromkeys(texts)
    )


def _loaded(script: Element) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(script.text or "", strict=False)
    return None


def _things(value: object) -> list[Thing]:
    return [it for it in (value if isinstance(value, list) else [value]) if isinstance(it, dict)]


def _prose(data: object) -> Iterator[str]:
    waiting = [data]
    while waiting:
        match value := waiting.pop():
            case dict():
                waiting += [it for name, it in reversed(value.items()) if not _NOT_TEXT.search(name)]
            case list():
                waiting += reversed(value)
            case str() if len(value) >= PARAGRAPH_LENGTH / 2 and _SENTENCE.search(value):
                yield value
