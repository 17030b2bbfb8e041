"""Navigation, footers and notices, as far as a page's own markup gives them away."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from lxml.etree import _Element as Element

from classifier.extract.markup import text_of

MENU = "webgrove-menu"  # the tag that they are given

# All in characters.
SENTENCE, ARTICLE, NOTICE = 30, 150, 300
MAX_WEIGHED, MAX_READ = 50, 2_000  # menus of one page, each of which may hold all of it; and their elements

_TAGS = ("nav", "aside", "footer", "menu")
_CONTAINERS = ("div", "ul", "ol", "section", "table", "p")
_ROLES = frozenset(["navigation", "banner", "contentinfo", "complementary", "dialog", "search", "menu"])
_NAME = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|navheader|navfooter|menu|footer|sidebar|breadcrumbs?"
    r"|cookies?(?=[-_ ]?(?:banner|bar|consent|notice|law|popup))|consent|gdpr)(?![a-z])"
)
_NEVER = re.compile(r"^(?:nav|footer|form) |cookie|consent|gdpr|dialog|footer|contentinfo")


def menus(root: Element) -> list[Element]:
    """Something named like a menu is none if it wraps the page itself, as `class="has-sidebar"` does."""
    around_main, around_article = _ancestors(root.iter("main")), _ancestors(root.iter("article"))
    around_story = _ancestors(root.iter("h1")) & _ancestors(root.iter("p"))
    tagged = [*root.iter(*_TAGS), *filter(_is_banner, root.iter("header"))]
    # Most say "turn scripts on", but some forums keep their whole text there.
    tagged += [it for it in root.iter("noscript") if next(it.iter("article", "h1", "h2"), None) is None]
    named = [it for it in root.iter(*_CONTAINERS) if _is_named(it) and it not in around_article]
    return [
        it for it in tagged + named + _login_forms(root) if it not in around_main and it not in around_story
    ]


def holding_the_text(navigation: list[Element], rest: int) -> list[Element]:
    """Those that hold the article after all, if the rest of the page has only so many characters."""
    candidates = (it for it in navigation if not _NEVER.search(f"{it.tag} {it.values()}".lower()))
    return [it for it in islice(candidates, MAX_WEIGHED) if _prose_length(it) >= max(ARTICLE, 2 * rest)]


def _prose_length(element: Element) -> int:
    texts = [it.tail for it in islice(element.iterdescendants(), MAX_READ)]
    texts += (it.text for it in islice(element.iter("*"), MAX_READ) if it.tag not in ("a", "script", "style"))
    return sum(length for text in filter(None, texts) if (length := len(text.strip())) >= SENTENCE)


def _login_forms(root: Element) -> list[Element]:
    fields = (it for it in root.iter("input") if it.get("type") == "password")
    return [form for it in fields for form in islice(it.iterancestors("form"), 1)]


def _is_banner(header: Element) -> bool:
    return next(header.iterancestors("article", "main"), None) is None


def _is_named(element: Element) -> bool:
    for name, value in element.items():
        if name in ("class", "id") and _names_menu(value) and element.tag != "p":
            return True
        if name == "role" and value in _ROLES:
            return True
        if name == "hidden" or (name == "style" and "display:none" in str(value).replace(" ", "")):
            return _is_notice(element)
    return False


def _is_notice(hidden: Element) -> bool:
    """Tabs, and answers that unfold, are hidden too, but longer."""
    return next(islice(hidden.iter(), NOTICE, None), None) is None and len(text_of(hidden)) <= NOTICE


@lru_cache(maxsize=20_000)
def _names_menu(names: str) -> bool:
    return _NAME.search(names.lower()) is not None


def _ancestors(elements: Iterable[Element]) -> set[Element]:
    found: set[Element] = set()
    for element in elements:
        while (parent := element.getparent()) is not None and parent not in found:
            found.add(element := parent)
    return found
