"""Gathering items so that they are handled many at a time."""

import asyncio
from collections.abc import Callable

from crawler.items import PageItem
from crawler.spiders.base import FrontierSpider

LINGER = 0.05  # seconds that an item waits for company


class Batch:
    def __init__(self, spider: FrontierSpider, handle: Callable[[list[PageItem]], None]) -> None:
        self._spider, self._handle = spider, handle
        self._items: list[PageItem] = []
        self._handled = asyncio.Event()
        self._timer: asyncio.Handle | None = None

    def __len__(self) -> int:
        return len(self._items)

    async def join(self, item: PageItem, *, is_last: bool) -> None:
        """Return once this item has been handled. Even the last waits for those right behind it."""
        self._items.append(item)
        if self._timer and is_last:
            self._timer.cancel()
        if is_last or not self._timer:
            self._timer = asyncio.get_running_loop().call_later(0 if is_last else LINGER, self._run)
        await self._handled.wait()

    def _run(self) -> None:
        items, handled = self._items, self._handled
        self._items, self._handled, self._timer = [], asyncio.Event(), None
        if self._spider.error is None:
            with self._spider.guard():
                self._handle(items)
        handled.set()
