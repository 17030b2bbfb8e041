"""The thread on which a crawl fits its models."""

from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")


class Background:
    """Does work in turn, on a thread that Ctrl-C need not wait for, as it would for an executor's.

    It is always the same thread, because the C allocator keeps freed memory for the thread that used it.
    """

    def __init__(self, *, is_inline: bool = False) -> None:
        self._is_inline = is_inline  # work is then done at once, by the caller
        self._waiting: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        if not is_inline:
            Thread(target=self._serve, name="webgrove-fitting", daemon=True).start()

    def submit(self, work: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        if self._is_inline:
            _do(future, work)
        else:
            self._waiting.put((future, work))
        return future

    def close(self) -> None:
        """The thread ends once it has done what was submitted."""
        self._waiting.put(None)

    def _serve(self) -> None:
        for task in iter(self._waiting.get, None):
            _do(*task)


def _do(future: Future[T], work: Callable[[], T]) -> None:
    try:
        future.set_result(work())
    except Exception as error:
        future.set_exception(error)
