"""Chromium, with no network of its own. Whatever a page asks for, the crawl fetches or refuses."""

import asyncio
import os
import shutil
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING

from classifier.errors import WebgroveError
from crawler.engine.tabs import POLL, Fetch, Rendering, Tab
from crawler.messages import how_to_install
from crawler.urls import split_url

if TYPE_CHECKING:
    from playwright.async_api import Browser as Chromium
    from playwright.async_api import Playwright

TABS = 2  # pages at once
USES = 25  # of one tab
PAGES = 200  # after which the browser is started afresh, since its own memory creeps up
MAX_MEMORY = 1_000_000_000  # bytes, of the process that runs one page

GET_A_BROWSER = f"{how_to_install('browser')}, and have Chromium on PATH or name it in WEBGROVE_CHROMIUM."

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
        self._pages = self._busy = 0
        self._idle: list[Tab] = []
        self._tabs, self._starting = asyncio.Semaphore(TABS), asyncio.Lock()

    async def render(self, url: str, html: str, fetch: Fetch) -> Rendering:
        """Run a page that has been fetched. Raises WebgroveError if the browser cannot start at all."""
        from playwright.async_api import Error

        async with self._tabs:
            for is_last in (False, True):
                chromium = await self._running()
                try:
                    return await self._render(chromium, url, html, fetch)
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
                while self._busy:
                    await asyncio.sleep(POLL)
                await self._chromium.close()
            if not (self._chromium and self._chromium.is_connected()):
                self._playwright = self._playwright or await async_playwright().start()
                is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # who can have no sandbox
                try:
                    self._chromium = await self._playwright.chromium.launch(
                        executable_path=self._program, args=_FLAGS, chromium_sandbox=not is_root
                    )
                except Error as error:
                    raise WebgroveError(
                        f"{self._program} does not start: {error.message.splitlines()[0]}"
                    ) from None
                self._pages, self._idle = 0, []
            self._pages += 1
            return self._chromium

    async def _render(self, chromium: "Chromium", url: str, html: str, fetch: Fetch) -> Rendering:
        self._busy += 1
        watchdog, tab = asyncio.ensure_future(_limit_memory(chromium)), None
        try:
            async with asyncio.timeout(self._timeout):
                tab = await self._tab(chromium, split_url(url)[0])
                rendering = await tab.show(url, html, fetch)
            if tab.uses < USES and len(tab.page.context.pages) == 1:  # a window that it opened would run on
                self._idle.append(tab)
                tab = self._idle.pop(0) if len(self._idle) > TABS else None
            return rendering
        finally:
            watchdog.cancel()
            self._busy -= 1
            if tab:
                await self._discard(chromium, tab)

    async def _tab(self, chromium: "Chromium", origin: str) -> Tab:
        if tab := next((it for it in self._idle if it.origin == origin), None):
            self._idle.remove(tab)
            return tab
        context = await chromium.new_context(
            user_agent=self._user_agent, service_workers="block", accept_downloads=False
        )
        return await Tab.open(context, origin)

    async def _discard(self, chromium: "Chromium", tab: Tab) -> None:
        try:
            await asyncio.wait_for(tab.page.context.close(), self._timeout)
        except TimeoutError:
            await chromium.close()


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
