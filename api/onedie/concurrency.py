"""A thread pool, a lock and a throttle that keep slow work from delaying other requests.

"Sharing the server" in docs/architecture.md compares them with the other such mechanisms.
"""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import TypeVar

from onedie.errors import Unavailable

T = TypeVar("T")


class BoundedPool:
    """A thread pool with a bounded queue. `name` describes the work in error messages."""

    def __init__(self, name: str, *, threads: int = 1, max_waiting: int = 16) -> None:
        self._name = name
        self._free_slots = max_waiting
        self._threads = ThreadPoolExecutor(threads, f"onedie-{name}")

    async def run(self, work: Callable[[], T]) -> T:
        """Run `work` in a thread and return its result. Raises Unavailable if the queue is full.

        If the caller is cancelled, work that has not begun is dropped.
        """
        if not self._free_slots:
            raise Unavailable(f"Too many requests for {self._name} are waiting. Try again shortly.")
        self._free_slots -= 1
        try:
            return await asyncio.wrap_future(self._threads.submit(work))
        finally:
            self._free_slots += 1

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


class KeyedLock:
    """A separate lock for each group, app or address, so a busy one delays only itself."""

    def __init__(self, max_waiting: int | None = None) -> None:
        self._max_waiting = max_waiting
        self._locks: dict[Hashable, asyncio.Lock] = {}
        self._waiting: Counter[Hashable] = Counter()

    def count(self, owner: Hashable) -> int:
        """Return how many requests hold this owner's lock or wait for it."""
        return self._waiting[owner]

    @asynccontextmanager
    async def hold(self, owner: Hashable) -> AsyncIterator[None]:
        """Hold this owner's lock. Raises Unavailable if too many requests are waiting for it."""
        if self._waiting[owner] == self._max_waiting:
            raise Unavailable("Too many requests about these games are waiting. Send this again.")
        self._waiting[owner] += 1
        try:
            async with self._locks.setdefault(owner, asyncio.Lock()):
                yield
        finally:
            self._waiting[owner] -= 1
            if not self._waiting[owner]:
                del self._waiting[owner], self._locks[owner]


class Throttle:
    """Lets one step of slow work run at a time, with a pause after each.

    The pause is twice as long as the step took, up to one second.
    """

    _LONGEST_WAIT_SECONDS = 10
    # The longest pause. A step that took over half a second was probably waiting for the database,
    # and not keeping it busy, so there is no need to pause for longer.
    _LONGEST_REST_SECONDS = 1

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._rests_until = 0.0

    @asynccontextmanager
    async def step(self) -> AsyncIterator[None]:
        """Wait until a step may run. Raises Unavailable if that takes over ten seconds."""
        try:
            async with asyncio.timeout(self._LONGEST_WAIT_SECONDS):
                await self._lock.acquire()
        except TimeoutError:
            raise Unavailable("Too many changes to people are waiting. Send this again.") from None
        try:
            await asyncio.sleep(self._rests_until - time.monotonic())
            started = time.monotonic()
            yield
            ended = time.monotonic()
            self._rests_until = ended + min(2 * (ended - started), self._LONGEST_REST_SECONDS)
        finally:
            self._lock.release()
