"""Pages that no directory should list, whatever their topic."""

import re

from classifier.extract import Document
from classifier.page import Section

ERROR_PAGE, PARKED, LOGIN, NO_TEXT = "error page", "parked domain", "login wall", "no text"
CHALLENGE, CONSENT, NEEDS_SCRIPTS = "bot challenge", "consent page", "needs JavaScript"
WALLS = CHALLENGE, CONSENT, NEEDS_SCRIPTS  # a person gets past these, to the page itself

NOTICE_LENGTH = 700  # characters; an article about 404s or domain sales is longer than a notice
STORY = 100  # and of sentences, which a page that only asks for a login does not have

_MISSING = re.compile(
    r"^\W*(?:error\W*)?404\b(?!\s*[a-z]{2}\b)|\b404\W*(?:error|page|not)|(?:^|page |file |\W\s)not found\b"
    r"|(?:page|article|content|url)\b[^.\n]{0,50}(?:(?:not|n.t|cannot) (?:be )?(?:found|exist)"
    r"|no longer (?:exists|av))"
    r"|(?:not|n.t|cannot) find (?:the|that|this|what)\b[^.\n]{0,20}(?:page|looking)"
    r"|^(?:nothing found|no such page)"
    r"|seite nicht gefunden|page (?:introuvable|non trouvée)|p[áa]gina n\w+ (?:encontrada|trovata)"
    r"|stránka (?:nebyla nalezena|nenalezena)|nie znaleziono strony|страница не найдена"
    r"|页面不存在|找不到.{0,4}页面|页面未找到|ページが見つかりません|صفحه.{0,20}(?:یافت|پیدا) نشد",
    re.MULTILINE,
)
_FOR_SALE = re.compile(
    r"\b(?:domain|\w+\.[a-z]{2,6})(?: name)? (?:is|may be|might be) "
    r"(?:for sale|parked|available for purchase)"
    r"|buy this domain|domain has expired|parked (?:free|domain)|domain parking"
)
_SIGN_IN = re.compile(
    r"(?:log|sign) ?in (?:is )?(?:required|to (?:continue|view|read|see|access))|must be (?:logged|signed) in"
)
_ASKS_LOGIN = re.compile(r"\b(?:log|sign)[ -]?(?:in|on)\b")
_OF_LOGIN = re.compile(rf"{_ASKS_LOGIN.pattern}|(?:logg|sign)ed in|password|user ?name|account")
_WALLS = {
    CHALLENGE: re.compile(
        r"^(?:just a moment|attention required|one more step|client challenge|human verification)\W*(?:$|\|)"
        r"|checking (?:your browser|if the site connection)|enable javascript and cookies to continue"
        r"|(?:verify|verifying|confirm|prove|making sure) (?:that )?you(?:.re| are) "
        r"(?:a |not a )?(?:human|robot|bot)"
        r"|unusual traffic from your|complete the (?:security check|captcha)|pardon our interruption",
        re.MULTILINE,
    ),
    CONSENT: re.compile(
        r"^before you continue|(?:value|respect|care about) your privacy"
        r"|(?:uses?|accept|allow)(?: all)? cookies"
        r"|(?:cookie|privacy) (?:consent|settings|preferences)|your consent|^(?:accept|reject)(?: all)?$"
        r"|(?:verwende[nt]|nutz(?:en|t)|utilis\w+(?: des)?|utiliza\w*|usamos) cookies",
        re.MULTILINE,
    ),
    NEEDS_SCRIPTS: re.compile(
        r"(?:enabl\w+|turn on|requires?|needs?|without|activ\w+)(?: \w+){0,2} javascript"
        r"|javascript (?:is |must be |needs to be )?(?:not )?(?:required|disabled|enabled|aktivier)"
        r"|^(?:loading|please wait)\W*$",
        re.MULTILINE,
    ),
}
_SCRIPT = re.compile(r"<script\b(?![^>]{0,200}json)", re.IGNORECASE)
_MOUNT = re.compile(
    r"""<(?:(?:div|main)\s[^<>]{0,200}?\bid=["']?_{0,2}(?:root|app|next|nuxt)\b|app-root)[^<>]{0,200}>\s*</""",
    re.IGNORECASE,
)
WALL_SHARE = 0.6  # of a short page's text, in blocks that speak of the wall


def junk_reason(document: Document) -> str | None:
    """Why a page is only a notice; None for a page with something to say."""
    sections = document.page.sections
    body = sections[Section.BODY]
    if len(body) - len(sections[Section.ANCHORS]) > 3 * NOTICE_LENGTH:
        return None
    head = f"{sections[Section.TITLE]}\n{sections[Section.H1]}".lower()
    if wall := _wall(head, body.lower()):
        return wall
    if not body and not sections[Section.DESCRIPTION]:
        return NO_TEXT
    is_short = len(body) <= NOTICE_LENGTH
    text = f"{head}\n{body.lower()}" if is_short else head
    if _MISSING.search(text):
        return ERROR_PAGE
    if _FOR_SALE.search(text):
        return PARKED
    if document.has_password_field and _ASKS_LOGIN.search(sections[Section.TITLE].lower()):
        return LOGIN
    own = (line for line in body.lower().split("\n") if len(line) >= STORY / 3 and not _OF_LOGIN.search(line))
    if sum(map(len, own)) >= (STORY if _SIGN_IN.search(text) else STORY / 2):
        return LOGIN if _SIGN_IN.search(sections[Section.TITLE].lower()) else None
    is_asked = _SIGN_IN.search(text if len(body) < 300 else head)
    return LOGIN if is_asked or (document.has_password_field and is_short) else None


def _wall(head: str, body: str) -> str | None:
    """A wall's words make up most of its text, or stand in both its title and its text."""
    for wall, words in _WALLS.items():
        share = sum(len(line) for line in body.split("\n") if words.search(line)) / (len(body) or 1)
        is_titled = words.search(head) and len(body) <= 2 * NOTICE_LENGTH and (share or len(body) < 200)
        if (share >= WALL_SHARE and len(body) <= NOTICE_LENGTH) or (is_titled and wall != NEEDS_SCRIPTS):
            return wall
    return None


def is_shell(document: Document, *, is_likely: bool = False) -> bool:
    """Whether a page has scripts, and so little text that they probably make the rest.

    A shell may have a menu and a footer, if it has an empty place for its application or `is_likely` anyway.
    """
    sections = document.page.sections
    own = len(sections[Section.BODY]) - len(sections[Section.ANCHORS])
    if own > NOTICE_LENGTH or not _SCRIPT.search(document.html):
        return False
    is_bare = len(sections[Section.BODY]) < STORY
    return (
        is_likely or is_bare or junk_reason(document) == NEEDS_SCRIPTS or bool(_MOUNT.search(document.html))
    )
