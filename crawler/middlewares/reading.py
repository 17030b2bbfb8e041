"""Reads each response once, into the `Visit` that its request carries."""

from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response

from classifier.documents import is_readable
from crawler.frontier.robots import Inquiry
from crawler.seeds.listings import may_be_listing, read_listing
from crawler.visit import Visit


class ReadingMiddleware:
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls()
        crawler.signals.connect(middleware.headers_received, signals.headers_received)
        return middleware

    def headers_received(self, headers: Headers, request: Request) -> None:
        """Leave video, archives and images at their headers."""
        content_type = (headers.get("Content-Type") or b"").decode("latin-1")
        if not isinstance(request.meta["task"], Inquiry) and not _is_wanted(
            request.meta["visit"], content_type
        ):
            raise StopDownload(fail=False)

    def process_response(self, request: Request, response: Response) -> Response:
        visit: Visit = request.meta["visit"]
        headers = {name.decode("latin-1").lower(): _text(values) for name, values in response.headers.items()}
        visit.read_headers(response.status, headers)
        if isinstance(request.meta["task"], Inquiry) or visit.reason or visit.redirect:
            return response
        content_type = headers.get("content-type", "")
        if may_be_listing(visit.entry, content_type):
            visit.listing = read_listing(response.body, visit.url)
        if not visit.listing:
            visit.read_body(response.body, headers)
        return response


def _is_wanted(visit: Visit, content_type: str) -> bool:
    return is_readable(content_type) or may_be_listing(visit.entry, content_type)


def _text(values: list[bytes]) -> str:
    """A header's value; one that was sent several times takes several lines."""
    return b"\n".join(dict.fromkeys(values)).decode(errors="replace")
