"""Asking a search service for JSON, patiently."""

import json
import logging
import ssl
import time
from http.client import HTTPException
from itertools import count
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

import certifi

from classifier.documents import MAX_SIZE
from classifier.errors import WebgroveError
from crawler.frontier.retry_after import retry_seconds
from crawler.messages import duration
from crawler.settings import DOWNLOAD_TIMEOUT, USER_AGENT, with_contact

logger = logging.getLogger(__name__)

ATTEMPTS = 4
LONGEST_WAIT = 120  # seconds; a service that asks for more is left for another day
USUAL_WAIT = 5  # for one that is busy and does not say how long
BUSY = (429, 503)


class ServiceError(WebgroveError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Client:
    def __init__(self, contact: str | None, proxy: str | None, delay: float) -> None:
        self._headers = {
            "User-Agent": with_contact(USER_AGENT, contact),
            "Accept": "application/json",
            "Accept-Language": "*",
        }
        self._delay, self._ready_at = delay, 0.0
        (roots := ssl.create_default_context()).load_verify_locations(certifi.where())
        proxies = ProxyHandler(dict.fromkeys(["http", "https"], proxy) if proxy else {})
        self._opener = build_opener(proxies, HTTPSHandler(context=roots))

    def get(self, url: str, **query: object) -> dict[str, Any]:
        """The object that the service answers with. Raises ServiceError for anything else."""
        for attempt in count(1):
            time.sleep(max(self._ready_at - time.monotonic(), 0))
            status, wait, body = self._request(f"{url}?{urlencode(query)}")
            self._ready_at = time.monotonic() + self._delay
            if status not in BUSY and wait is None:  # MediaWiki asks for a pause with the status 200 too
                break
            wait = USUAL_WAIT if wait is None else wait
            if attempt == ATTEMPTS or wait > LONGEST_WAIT:
                raise ServiceError(
                    f"{url} is busy, and asks for a pause of {duration(wait)}. Try again later."
                )
            logger.warning("%s asks for a pause of %s.", url, duration(wait))
            self._ready_at += wait
        if status != 200:
            raise ServiceError(f"{url} answered with HTTP {status}.", status)
        try:
            if isinstance(answer := json.loads(body), dict):
                return answer
        except (ValueError, RecursionError):
            pass
        raise ServiceError(f"{url} did not answer with JSON. Check that it is the service's own address.")

    def _request(self, url: str) -> tuple[int, float | None, bytes]:
        try:
            try:
                response = self._opener.open(Request(url, headers=self._headers), timeout=DOWNLOAD_TIMEOUT)
            except HTTPError as refusal:
                response = refusal
            with response:
                return (
                    response.status,
                    retry_seconds(response.headers.get("Retry-After", "")),
                    response.read(MAX_SIZE),
                )
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise ServiceError(f"{url.partition('?')[0]} cannot be reached: {cause}.") from None
