"""Chromium, with no network of its own. Whatever a page asks for, the crawl fetches or refuses."""

import asyncio
import os
import shutil
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

from classifier.documents import MAX_SIZE
from classifier.errors import WebgroveError

if TYPE_CHECKING:
    from playwright.async_api import Browser as Chromium
    from playwright.async_api import Page as Tab
    from playwright.async_api import Playwright, Route

TABS = 2  # pages at once
PAGES = 200  # after which the browser is started afresh, since its own memory creeps up
MAX_MEMORY = 1_000_000_000  # bytes, of the process that runs one page
POLL = 0.1  # seconds
# Looks in a row without a request or a change, after which a page is done; and one that is still a shell.
QUIET, IDLE = 3, 20
SHELL = 700  # characters; a page that starts with more was made by the scripts that it waited for
RESTLESS = 30  # looks without a request, after which a page that keeps changing, such as a clock, is done

GET_A_BROWSER = (
    "Install webgrove with its extra, as in `pip install '.[browser]'`, "
    "and have Chromium on PATH or name it in WEBGROVE_CHROMIUM."
)

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "chrome")
_FLAGS = [
    # What escapes interception, such as a WebSocket or a prefetch, finds no way out.
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy",
    "--disable-quic",
    "--disable-gpu",
    "--blink-settings=imagesEnabled=false",
]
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


class RenderError(Exception):
    """One page could not be rendered."""


def find_chromium(named: str | None = None) -> str | None:
    """The browser's program, if both it and the `browser` extra are installed."""
    if not (find_spec("playwright") and find_spec("psutil")):
        return None
    named = named or os.environ.get("WEBGROVE_CHROMIUM")
    return next(filter(None, map(shutil.which, [named] if named else _PROGRAMS)), None)


class Browser:
    """It starts with the first page, and again after a crash."""

    def __init__(self, program: str, user_agent: str, timeout: float) -> None:
        self._program, self._user_agent, self._timeout = program, user_agent, timeout
        self._playwright: Playwright | None = None
        self._chromium: Chromium | None = None
        self._pages = 0
        self._tabs, self._starting = asyncio.Semaphore(TABS), asyncio.Lock()

    async def render(self, url: str, html: str, fetch: Fetch) -> Rendering:
        """Run a page that has been fetched. Raises WebgroveError if the browser cannot start at all."""
        from playwright.async_api import Error

        async with self._tabs:
            for is_last in (False, True):
                chromium = await self._running()
                try:
                    return await self._render(chromium, _Visitor(url, html, fetch))
                except TimeoutError:
                    raise RenderError("its scripts took too long") from None
                except Error:
                    if chromium.is_connected() or is_last:  # or another page may have brought it down
                        break
        raise RenderError("it crashed the browser")

    async def close(self) -> None:
        with suppress(Exception):  # Ctrl-C reaches Playwright's own process too
            if self._playwright:
                await asyncio.wait_for(self._playwright.stop(), self._timeout)

    async def _running(self) -> "Chromium":
        from playwright.async_api import Error, async_playwright

        async with self._starting:
            if self._chromium and self._pages >= PAGES:
                while self._chromium.contexts and self._chromium.is_connected():
                    await asyncio.sleep(POLL)
                await self._chromium.close()
            if not (self._chromium and self._chromium.is_connected()):
                self._playwright = self._playwright or await async_playwright().start()
                is_root = (
                    hasattr(os, "geteuid") and os.geteuid() == 0
                )  # for whom the sandbox refuses to start
                try:
                    self._chromium = await self._playwright.chromium.launch(
                        executable_path=self._program, args=_FLAGS, chromium_sandbox=not is_root
                    )
                except Error as error:
                    raise WebgroveError(
                        f"{self._program} does not start: {error.message.splitlines()[0]}"
                    ) from None
                self._pages = 0
            self._pages += 1
            return self._chromium

    async def _render(self, chromium: "Chromium", visitor: "_Visitor") -> Rendering:
        context = await chromium.new_context(
            user_agent=self._user_agent, service_workers="block", accept_downloads=False
        )
        watchdog = asyncio.ensure_future(_limit_memory(chromium))
        try:
            async with asyncio.timeout(self._timeout):
                await context.route("**/*", visitor.answer)
                return await visitor.visit(await context.new_page())
        finally:
            watchdog.cancel()
            try:
                await asyncio.wait_for(context.close(), self._timeout)
            except TimeoutError:
                await chromium.close()


class _Visitor:
    """One page in one tab."""

    def __init__(self, url: str, html: str, fetch: Fetch) -> None:
        self._url, self._html, self._fetch = url, html, fetch
        self._tab: Tab | None = None
        self._redirect: str | None = None
        self._is_served, self._pending = False, 0

    async def visit(self, tab: "Tab") -> Rendering:
        from playwright.async_api import Error

        self._tab = tab
        try:
            await tab.goto(self._url, wait_until="commit", timeout=0)
            await self._settle(tab)
            if not self._redirect:
                return Rendering(str(await tab.evaluate(_HTML)))
        except Error:
            if not self._redirect:
                raise
        return Rendering(redirect=self._redirect)

    async def _settle(self, tab: "Tab") -> None:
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

    async def answer(self, route: "Route") -> None:
        from playwright.async_api import Error

        self._pending += 1
        try:
            with suppress(Error):  # the tab has been closed
                if answer := await self._answer(route):
                    await route.fulfill(status=answer.status, headers=dict(answer.headers), body=answer.body)
                else:
                    await route.abort("aborted")
        finally:
            self._pending -= 1

    async def _answer(self, route: "Route") -> Answer | None:
        request = route.request
        if request.method != "GET":  # a crawl changes nothing on a server
            return None
        if request.is_navigation_request():
            if not self._is_served:
                self._is_served = True
                return Answer(
                    200, {"content-type": "text/html; charset=utf-8"}, self._html.encode(errors="replace")
                )
            if self._tab and request.frame is self._tab.main_frame:
                self._redirect = request.url
            return None  # any other page has to pass robots.txt and the budget
        if request.resource_type == "stylesheet":  # some applications wait for theirs
            return Answer(200, {"content-type": "text/css"}, b"")
        return await self._fetch(request.url, request.headers) if request.resource_type in _FETCHED else None


async def _limit_memory(chromium: "Chromium") -> None:
    """End the process of a page that takes too much, which costs that page alone."""
    import psutil
    from playwright.async_api import Error

    with suppress(Error):
        await asyncio.sleep(POLL)
        session = await chromium.new_browser_cdp_session()
        try:
            while True:
                for it in (await session.send("SystemInfo.getProcessInfo"))["processInfo"]:
                    with suppress(psutil.Error):
                        process = psutil.Process(it["id"])
                        if it["type"] == "renderer" and process.memory_info().rss > MAX_MEMORY:
                            process.kill()
                await asyncio.sleep(2 * POLL)
        finally:
            await session.detach()
