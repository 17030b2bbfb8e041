"""What is left of a page's tree, as Markdown: headings, lists, tables, quotations, emphasis and code."""

import re
from itertools import islice
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element
from markdownify import MarkdownConverter

from classifier.extract.markup import empty, text_of
from classifier.extract.menus import MENU

CELL = 1_000  # characters; a table with a longer cell lays out a page

_TABLE_PARTS = "thead", "tbody", "tfoot", "tr", "td", "th"
_WRAPPERS = "span", "font", "a", "label", "small", "u", "abbr", "time"
# The converter would run these into the text around them.
_PLAIN_BLOCKS = f"""address aside center details dialog fieldset figure footer form header hr legend main nav
    summary {MENU}"""
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\xad\ufffe\uffff]")  # lxml refuses most, too
_SPACES = re.compile(r"\s+")
_LANGUAGE = re.compile(r"\b(?:language|lang|highlight)-([\w+#]+)")


def is_for_layout(table: Element) -> bool:
    if (
        table.get("role") == "presentation"
        or next(table.iterdescendants("table", "h1", "h2", "pre"), None) is not None
    ):
        return True
    cells = [*table.iter("td", "th")]
    return len(cells) < 2 or any(sum(map(len, cell.itertext())) > CELL for cell in cells)


def to_markdown(root: Element) -> str:
    """Changes the tree. Links become their text, and text that looks like markup is escaped."""
    _simplify(root)
    return _CONVERTER.convert(etree.tostring(root, method="html", encoding="unicode")).strip()


class _Converter(MarkdownConverter):
    def convert_br(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return " " if "_inline" in parent_tags else "\n\n" if el.parent.name in ("div", "body") else "  \n"

    def convert_pre(self, el: Any, text: str, parent_tags: set[str]) -> str:
        """The fence is longer than any in the code, so that nothing in it can become markup."""
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        code = text.strip("\n")
        return f"\n\n{fence}{el.get('lang', '')}\n{code}\n{fence}\n\n"


_CONVERTER = _Converter(
    heading_style="atx", bullets="-", escape_misc=True, table_infer_header=True, bs4_options="lxml"
)


def escaped(text: str) -> str:
    return str(_CONVERTER.escape(text, set()))  # type: ignore[attr-defined]


def _simplify(root: Element) -> None:
    for table in [it for it in root.iter("table") if is_for_layout(it)]:
        parts = [it for it in table.iter(*_TABLE_PARTS) if next(it.iterancestors("table"), None) is table]
        for part in [table, *parts]:
            part.tag = "div"
    for element in root.iter(*_PLAIN_BLOCKS.split()):
        element.tag = "div"
    for pre in [*root.iter("pre")]:
        _flatten_code(pre)
    etree.strip_tags(root, *_WRAPPERS)
    for element in [
        *root.iter("tr", "li", "table", "ul", "ol", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6")
    ]:
        if not any(text.strip() for text in element.itertext()):  # its text was not the article's
            empty(element)
            element.tag = "span"
    etree.strip_tags(root, "span")
    for element in root.iter():  # a line break in the markup is a space
        if element.text and element.tag != "pre":
            element.text = _tidy(element.text)
        if element.tail:
            element.tail = _tidy(element.tail)
        if not re.fullmatch(r"1?[0-9]", element.get("colspan", "1")):
            element.set("colspan", "1")


def _flatten_code(pre: Element) -> None:
    """Highlighters wrap every word, and some make each line a block."""
    around = [*pre.iter("code"), pre, *islice(pre.iterancestors(), 2)]
    language = _LANGUAGE.search(" ".join(it.get("class", "") for it in around))
    for line in pre.iter("br", "div"):
        if not text_of(line).endswith("\n") and not (line.tail or "").startswith("\n"):
            line.tail = "\n" + _UNPRINTABLE.sub("", line.tail or "")
    code = text_of(pre)
    empty(pre)
    pre.text = _UNPRINTABLE.sub("", code)
    pre.set("lang", language[1] if language else "")


def _tidy(text: str) -> str:
    return _UNPRINTABLE.sub("", _SPACES.sub(" ", text))
