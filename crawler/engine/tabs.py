"""One tab of the browser: what its page may ask for, and when that page is done."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, Self

from classifier.documents import MAX_SIZE

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Page, Request, Route

POLL = 0.1  # seconds
# Looks in a row without a request or a change, after which a page is done; and one that is still a shell.
QUIET, IDLE = 3, 20
SHELL = 700  # characters; a page that starts with more was made by the scripts that it waited for
RESTLESS = 30  # looks without a request, after which a page that keeps changing, such as a clock, is done

_FETCHED = ("script", "xhr", "fetch")
_LENGTH = "document.body?.innerText.length ?? 0"
# Links resolve against the address that the application has given itself.
_HTML = f"""() => {{
    document.querySelectorAll("noscript").forEach((it) => it.remove());
    document.head?.prepend(Object.assign(document.createElement("base"), {{ href: document.baseURI }}));
    return document.documentElement.outerHTML.slice(0, {MAX_SIZE + 1});
}}"""


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Rendering(NamedTuple):
    html: str = ""
    redirect: str | None = None  # where its scripts went instead


Fetch = Callable[[str, Mapping[str, str]], Awaitable[Answer | None]]  # None refuses


class Tab:
    """It shows the pages of one origin, one after another, since a new tab costs more than most pages do."""

    def __init__(self, page: "Page", origin: str) -> None:
        self.page, self.origin, self.uses = page, origin, 0
        self._visitor: _Visitor | None = None

    @classmethod
    async def open(cls, context: "BrowserContext", origin: str) -> Self:
        tab = cls(await context.new_page(), origin)
        await context.route("**/*", tab._answer)
        return tab

    async def show(self, url: str, html: str, fetch: Fetch) -> Rendering:
        self._visitor, self.uses = _Visitor(self.page, url, html, fetch), self.uses + 1
        try:
            rendering = await self._visitor.visit()
        finally:
            self._visitor = None
        await self.page.goto("about:blank", timeout=0)  # so its scripts end, and a route loads afresh
        return rendering

    async def _answer(self, route: "Route") -> None:
        from playwright.async_api import Error

        with suppress(Error):  # the tab has been closed
            if answer := self._visitor and await self._visitor.answer(route.request):
                await route.fulfill(status=answer.status, headers=dict(answer.headers), body=answer.body)
            else:
                await route.abort("aborted")


class _Visitor:
    """One page."""

    def __init__(self, tab: "Page", url: str, html: str, fetch: Fetch) -> None:
        self._tab, self._url, self._html, self._fetch = tab, url, html, fetch
        self._redirect: str | None = None
        self._is_served, self._pending = False, 0

    async def visit(self) -> Rendering:
        from playwright.async_api import Error

        tab = self._tab
        try:
            await tab.goto(self._url, wait_until="commit", timeout=0)
            await self._settle(tab)
            if not self._redirect:
                return Rendering(str(await tab.evaluate(_HTML)))
        except Error:
            if not self._redirect:
                raise
        return Rendering(redirect=self._redirect)

    async def _settle(self, tab: "Page") -> None:
        while not self._redirect and await tab.evaluate("document.readyState") == "loading":
            await asyncio.sleep(POLL / 4)
        first = last = await tab.evaluate(_LENGTH)
        unchanged = calm = 0
        while (
            not self._redirect and calm < RESTLESS and unchanged < (IDLE if last == first < SHELL else QUIET)
        ):
            await asyncio.sleep(POLL)
            length = await tab.evaluate(_LENGTH)
            calm = 0 if self._pending else calm + 1
            unchanged, last = unchanged + 1 if calm and length == last else 0, length

    async def answer(self, request: "Request") -> Answer | None:
        if request.method != "GET":  # a crawl changes nothing on a server
            return None
        if request.is_navigation_request():
            if not self._is_served:
                self._is_served = True
                return Answer(
                    200, {"content-type": "text/html; charset=utf-8"}, self._html.encode(errors="replace")
                )
            if request.frame is self._tab.main_frame:
                self._redirect = request.url
            return None  # any other page has to pass robots.txt and the budget
        if request.resource_type == "stylesheet":  # some applications wait for theirs
            return Answer(200, {"content-type": "text/css"}, b"")
        if request.resource_type not in _FETCHED:
            return None
        self._pending += 1
        try:
            return await self._fetch(request.url, request.headers)
        finally:
            self._pending -= 1
