"""Gathering items so that they are handled many at a time."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence

from crawler.engine.run import Run
from crawler.items import PageItem
from crawler.spiders.directory import Component

LINGER = 0.05  # seconds that an item waits for company


class BatchPipeline(Component, ABC):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.waiting: list[PageItem] = []
        self._handled = asyncio.Event()
        self._timer: asyncio.Handle | None = None

    @abstractmethod
    def process_batch(self, items: Sequence[PageItem]) -> None: ...

    async def join(self, item: PageItem, *, is_last: bool) -> None:
        """Return once this item has been handled. Even the last waits for those right behind it."""
        self.waiting.append(item)
        if self._timer and is_last:
            self._timer.cancel()
        if is_last or not self._timer:
            self._timer = asyncio.get_running_loop().call_later(0 if is_last else LINGER, self._flush)
        await self._handled.wait()

    def _flush(self) -> None:
        items, handled = self.waiting, self._handled
        self.waiting, self._handled, self._timer = [], asyncio.Event(), None
        if self.spider.error is None:
            with self.spider.guard():
                self.process_batch(items)
        handled.set()
