"""Runs the scripts of a page that comes as an empty shell, and reads it again."""

import logging
from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Self

from cachetools import TTLCache
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response

from classifier.documents import MAX_SIZE, media_type
from classifier.errors import InputError, WebgroveError
from classifier.extract import Document, read_html, resolve
from classifier.extract.junk import NEEDS_SCRIPTS, NO_TEXT, is_shell
from classifier.page import Section, with_route
from crawler.engine.browser import Browser, RenderError, find_chromium
from crawler.engine.tabs import Answer
from crawler.frontier.scope import is_private, resolves_privately
from crawler.items import Visit
from crawler.middlewares.reading import REDIRECTS, headers_of, take_document
from crawler.spiders.base import spider_of
from crawler.urls import clean_url, host_of

logger = logging.getLogger(__name__)

TIMEOUT = 20  # seconds for one page, unless the setting RENDER_TIMEOUT says otherwise
MOST_REQUESTS, MOST_BYTES = 150, 3 * MAX_SIZE  # that one page's scripts may ask for
MOST_REDIRECTS = 5
CACHE_BYTES, CACHE_SECONDS = 3 * MAX_SIZE, 600  # a site's pages share their scripts
IN_VAIN = 3  # pages of a host in a row that gain nothing, after which its short pages are taken as they come
GAIN = 100  # characters

_MEDIA = ("image/", "audio/", "video/", "font/")
_NOT_SENT = ("cookie", "host", "user-agent", "accept-encoding")
_NOT_PASSED = ("content-encoding", "content-length", "transfer-encoding", "set-cookie", "link", "alt-svc")


class RenderingMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._spider, settings = crawler, spider_of(crawler), crawler.settings
        program = None if self._spider.render == "never" else find_chromium(settings.get("RENDER_CHROMIUM"))
        timeout = settings.getfloat("RENDER_TIMEOUT", TIMEOUT)
        self._browser = Browser(program, settings["USER_AGENT"], timeout) if program else None
        self._cache: TTLCache[tuple[str, str], Answer] = TTLCache(
            CACHE_BYTES, CACHE_SECONDS, getsizeof=lambda it: len(it.body) + 1_000
        )
        self._in_vain: Counter[str] = Counter()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        crawler.signals.connect(middleware.headers_received, signals.headers_received)
        crawler.signals.connect(middleware.spider_closed, signals.spider_closed)
        return middleware

    def headers_received(self, headers: Headers, request: Request) -> None:
        """A script may ask for a film as easily as for its data."""
        if "rendering" in request.meta:
            kind = media_type((headers.get("Content-Type") or b"").decode("latin-1"))
            if kind.startswith(_MEDIA):
                raise StopDownload(fail=True)

    async def spider_closed(self) -> None:
        if self._browser:
            await self._browser.close()

    async def process_response(self, request: Request, response: Response) -> Response:
        visit = request.meta.get("visit")
        if not (visit and visit.page and visit.html):
            return response
        host, document = visit.candidate.host, Document(visit.page, html=visit.html)
        is_known = host in self._spider.rendered_hosts
        is_worth = visit.excluded in (NO_TEXT, NEEDS_SCRIPTS) or self._in_vain[host] < IN_VAIN
        is_empty = is_worth and is_shell(document, is_likely=is_known or "#" in visit.url)
        if self._browser and (is_empty or self._spider.render == "always"):
            await self._render(self._browser, visit, response)
        if not self._browser and is_empty:
            visit.is_shell = True
            visit.excluded = NEEDS_SCRIPTS if visit.excluded == NO_TEXT else visit.excluded
        return response

    async def _render(self, browser: Browser, visit: Visit, response: Response) -> None:
        assert visit.page
        host, before = visit.candidate.host, len(visit.page.sections[Section.BODY])
        try:
            rendering = await browser.render(visit.url, visit.html, partial(self._fetch, visit, Counter()))
            if len(rendering.html) > MAX_SIZE:
                raise RenderError(f"larger than {MAX_SIZE // 10**6} MB")
            document = read_html(rendering.html, clean_url(visit.url), routes=True)
        except (RenderError, InputError) as error:
            if visit.excluded or "#" in visit.url:  # else the page is what it came as
                visit.page, visit.reason = None, f"cannot be rendered: {error}"
            return
        except WebgroveError as error:
            if self._browser:
                logger.warning("Going on without a browser. %s", error)
                await browser.close()
            self._browser = None
            return
        self._crawler.stats.inc_value("rendering/pages")
        if rendering.redirect:
            visit.page, visit.redirect = None, with_route(rendering.redirect)
            return
        take_document(visit, document, headers_of(response))
        if len(document.page.sections[Section.BODY]) < before + GAIN:
            self._in_vain[host] += 1
            return
        self._in_vain[host] = 0
        self._spider.rendered_hosts.add(host)
        visit.is_rendered = True
        visit.etag = visit.last_modified = None  # they are the shell's, which stays when the text changes

    async def _fetch(
        self, visit: Visit, spent: Counter[str], url: str, headers: Mapping[str, str]
    ) -> Answer | None:
        """Get something for a page's scripts through the downloader, where the crawl's guards are."""
        key = visit.candidate.host, url
        spent["requests"] += 1
        if spent["requests"] > MOST_REQUESTS or spent["bytes"] > MOST_BYTES:
            return None
        if not (answer := self._cache.get(key)):
            response = await self._download(
                url, {name: it for name, it in headers.items() if name not in _NOT_SENT}
            )
            if response is None or (_is_private(response) and not _may_read_private(visit, response)):
                return None
            passed = {name: it for name, it in headers_of(response).items() if name not in _NOT_PASSED}
            # Left out, Playwright would allow every origin.
            answer = Answer(response.status, {"access-control-allow-origin": "null"} | passed, response.body)
            if answer.status == 200:
                self._cache[key] = answer
        spent["bytes"] += len(answer.body)
        return answer

    async def _download(self, url: str, headers: Mapping[str, str]) -> Response | None:
        """Redirects are followed here, since the browser would follow them unseen."""
        scope = self._spider.frontier.scope
        for _ in range(MOST_REDIRECTS + 1):
            if scope.refusal(url, host_of(url)) or scope.is_fenced(url, is_seed=True):
                return None
            self._crawler.stats.inc_value("rendering/requests")
            request = Request(url, headers=headers, meta={"rendering": True, "verbatim_url": True})
            try:
                response = await self._crawler.engine.download_async(request)
            except Exception:  # whatever went wrong, the script sees a failed request
                return None
            if response.status not in REDIRECTS:
                return response
            url = resolve(url, headers_of(response).get("location", "")) or ""
            headers = {name: it for name, it in headers.items() if name != "authorization"}
        return None


def _is_private(response: Response) -> bool:
    address = None if response.meta.get("proxy") else response.ip_address
    return is_private(host_of(response.url)) or bool(address and resolves_privately(str(address)))


def _may_read_private(visit: Visit, response: Response) -> bool:
    """A public page must not read from an intranet that the same crawl may visit."""
    own = visit.candidate.host
    return (
        host_of(response.url) == own
        or is_private(own)
        or bool(visit.address and resolves_privately(visit.address))
    )
