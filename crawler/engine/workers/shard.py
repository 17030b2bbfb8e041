"""A worker's place in its team, which says whose each host is."""

import re
from dataclasses import dataclass
from typing import Self
from zlib import crc32

from classifier.errors import InputError
from crawler.urls import registered_domain

MAX_WORKERS = 1_000


@dataclass(frozen=True, slots=True)
class Shard:
    number: int  # from 1
    count: int
    by_domain: bool = True  # so that one worker keeps the patience and the share of all its subdomains

    @classmethod
    def typed(cls, redis: str | None, worker: str | None) -> Self | None:
        """None for a crawl on its own."""
        if not redis and not worker:
            return None
        if not redis or not worker:
            raise InputError("redis and worker go together: the server's URL, and a place such as 2/8.")
        match = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", worker)
        if not match or not 1 <= int(match[1]) <= int(match[2]) <= MAX_WORKERS:
            raise InputError(f"worker: {worker!r} is no place. Expected one like 2/8, from 1/8 to 8/8.")
        return cls(int(match[1]), int(match[2]))

    def __str__(self) -> str:
        return f"{self.number}/{self.count}"

    @property
    def others(self) -> list[int]:
        return [number for number in range(1, self.count + 1) if number != self.number]

    def owner(self, host: str) -> int:
        return crc32((registered_domain(host) if self.by_domain else host).encode()) % self.count + 1

    def owns(self, host: str) -> bool:
        return self.owner(host) == self.number
