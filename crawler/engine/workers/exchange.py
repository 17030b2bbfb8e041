"""What the workers keep in Redis: a stream of messages for each, the budget, and how far each has got."""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from classifier.errors import InputError, WebgroveError
from crawler.engine.workers.shard import Shard
from crawler.messages import how_to_install

GROUP = "worker"
READ = 100  # messages at a time
TIMEOUT = 3  # seconds


class Stage(IntEnum):
    SEEDING = 0
    CRAWLING = 1  # or ready to
    STARVED = 2  # it has links, but the budget is spent
    EMPTY = 3


class Standing(NamedTuple):
    granted: int  # requests; negative when some were handed back
    is_seeded: bool  # every worker has had its seeds, and has everyone else's
    is_over: bool
    silent: list[int]  # workers that have not been heard from lately


class UnreachableError(WebgroveError):
    """Redis does not answer, which may pass."""


# KEYS: the crawl's hash, then the streams. ARGV: the worker, its file's id, the last run that it finished,
# and a name for this state, should it be new.
_JOIN = """
local crawl, me = KEYS[1], ARGV[1]
local owner = redis.call('hget', crawl, 'file:' .. me)
local over = redis.call('hget', crawl, 'over')
if owner and owner ~= ARGV[2] then
    if not over then return false end
    redis.call('del', unpack(KEYS))
elseif over and redis.call('hget', crawl, 'run') == ARGV[3] then
    redis.call('hdel', crawl, 'over', 'seeded', 'spent')
    for worker = 1, #KEYS - 1 do redis.call('hdel', crawl, 'stage:' .. worker) end
    redis.call('hincrby', crawl, 'run', 1)
end
redis.call('hset', crawl, 'file:' .. me, ARGV[2], 'stage:' .. me, 0)
redis.call('hsetnx', crawl, 'run', 1)
redis.call('hsetnx', crawl, 'server', ARGV[4])
return redis.call('hmget', crawl, 'run', 'server')
"""

# ARGV: the worker, its run, its stage, the requests that it asks for, the budget, then messages it has kept.
# Being one step, this cannot see a message gone while its reader still counts as idle.
_REPORT = """
local crawl, me, want, budget = KEYS[1], tonumber(ARGV[1]), tonumber(ARGV[4]), tonumber(ARGV[5])
for at = 6, #ARGV do
    redis.call('xack', KEYS[me + 1], 'worker', ARGV[at])
    redis.call('xdel', KEYS[me + 1], ARGV[at])
end
local run = redis.call('hget', crawl, 'run')
if not run then return false end
if run ~= ARGV[2] or redis.call('hget', crawl, 'over') then return {0, 1, 1, {}} end
local now = tonumber(redis.call('time')[1])
local left = math.max(budget - tonumber(redis.call('hget', crawl, 'spent') or 0), 0)
local granted = math.min(want, math.ceil(left / (#KEYS - 1)))
redis.call('hincrby', crawl, 'spent', granted)
local own = tonumber(ARGV[3])
if granted > 0 and own == 2 then own = redis.call('hexists', crawl, 'seeded') end
redis.call('hset', crawl, 'stage:' .. me, own, 'seen:' .. me, now)
local least, least_heard, unread, silent = 3, 3, 0, {}
for worker = 1, #KEYS - 1 do
    local state = redis.call('hmget', crawl, 'stage:' .. worker, 'seen:' .. worker)
    local stage, waiting = tonumber(state[1] or 0), redis.call('xlen', KEYS[worker + 1])
    least, unread = math.min(least, stage), unread + waiting
    if now - tonumber(state[2] or 0) > 10 then
        table.insert(silent, worker)
    else
        least_heard = math.min(least_heard, waiting > 0 and 1 or stage)
    end
end
if least >= 1 and unread == 0 then redis.call('hset', crawl, 'seeded', 1) end
if (least == 3 and unread == 0) or (least_heard >= 2 and left <= granted) then
    redis.call('hset', crawl, 'over', 1)
end
return {granted, redis.call('hexists', crawl, 'seeded'), redis.call('hexists', crawl, 'over'), silent}
"""


class Exchange:
    def __init__(self, url: str, crawl: str, shard: Shard) -> None:
        try:
            import redis
        except ImportError:
            raise InputError(f"Workers need the redis package. {how_to_install('redis')}.") from None
        from redis.backoff import NoBackoff
        from redis.retry import Retry

        self._shard, self._errors = shard, redis.exceptions
        try:
            self._redis: Any = redis.Redis.from_url(
                url, socket_timeout=TIMEOUT, socket_connect_timeout=TIMEOUT, retry=Retry(NoBackoff(), 0)
            )
        except ValueError:  # whose message might quote the password
            raise InputError(
                "redis: that is no Redis URL. Expected redis://host:6379 or rediss://…"
            ) from None
        self.address = urlsplit(url).netloc.rpartition("@")[2] or urlsplit(url).path
        prefix = f"webgrove:{{{crawl}}}"
        self._keys = [prefix, *(f"{prefix}:{number}" for number in range(1, shard.count + 1))]
        self._report = self._redis.register_script(_REPORT)

    def check(self) -> None:
        with self._explained():
            self._redis.ping()

    def join(self, file_id: str, finished_run: str) -> tuple[str, str]:
        """Take this place in the current run, or begin the next if this file has seen that one end.

        Returns the run, and the name of the state in Redis.
        """
        with self._explained():
            arguments = [self._shard.number, file_id, finished_run, uuid.uuid4().hex]
            run = self._redis.register_script(_JOIN)(self._keys, arguments)
            if run is None:
                raise InputError(
                    f"Worker {self._shard} of this unfinished crawl has another database file. Use that one,"
                    " or start afresh in another Redis database, such as redis://host:6379/1."
                )
            with suppress(self._errors.ResponseError):  # it exists
                self._redis.xgroup_create(self._keys[self._shard.number], GROUP, id="0", mkstream=True)
        return run[0].decode(), run[1].decode()

    def send(self, messages: Iterable[tuple[int, str]]) -> None:
        with self._explained(), self._redis.pipeline(transaction=False) as pipeline:
            for worker, message in messages:
                pipeline.xadd(self._keys[worker], {"json": message})
            pipeline.execute()

    def receive(self) -> dict[bytes, bytes]:
        """Messages by id. They come again until a report names them as kept."""
        with self._explained(), self._redis.pipeline(transaction=False) as pipeline:
            for position in ("0", ">"):  # the unacknowledged, which a Redis that crashed may have more of
                pipeline.xreadgroup(GROUP, GROUP, {self._keys[self._shard.number]: position}, count=READ)
            replies = pipeline.execute()
        return {id: fields[b"json"] for reply in replies for id, fields in _entries(reply)}

    def report(self, run: str, stage: Stage, want: int, budget: int, kept: Iterable[bytes]) -> Standing:
        with self._explained():
            reply = self._report(self._keys, [self._shard.number, run, stage.value, want, budget, *kept])
        if reply is None:
            raise self._forgotten()
        granted, is_seeded, is_over, silent = reply
        return Standing(granted, bool(is_seeded), bool(is_over), silent)

    def _forgotten(self) -> WebgroveError:
        return WebgroveError(
            f"Redis at {self.address} has forgotten this crawl. Run it with `--appendonly yes`,"
            " and start the workers again."
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        errors = self._errors
        try:
            yield
        except errors.AuthenticationError:
            raise InputError(f"Redis at {self.address} wants another password than the URL's.") from None
        except (errors.ConnectionError, errors.TimeoutError) as error:
            raise UnreachableError(f"Redis at {self.address} cannot be reached: {error}") from None
        except errors.RedisError as error:
            if "NOGROUP" in str(error):
                raise self._forgotten() from None
            raise WebgroveError(f"Redis at {self.address} refused: {error}") from None


def _entries(reply: Any) -> list[tuple[bytes, dict[bytes, bytes]]]:
    """Of one stream. With `?protocol=3` in the URL they come in a dict, and a list deeper."""
    streams = [it[0] for it in reply.values()] if isinstance(reply, dict) else [it for _, it in reply]
    return [entry for entries in streams for entry in entries]
