"""Slow, pure work that must never hold up a roll."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from onedie.errors import Unavailable

MAX_WAITING = 16

Given = TypeVar("Given")
Answer = TypeVar("Answer")


class CpuPool:
    """One thread with a short queue. What does not fit is refused at once."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._thread = ThreadPoolExecutor(1, f"onedie-{name}")
        self._waiting = 0
        self._rest_until = 0.0

    async def run(self, work: Callable[[Given], Answer], given: Given) -> Answer:
        if self._waiting >= MAX_WAITING:
            raise Unavailable(f"Too many requests for {self._name} are waiting. Try again shortly.")
        is_queued = self._waiting > 0

        def paced() -> Answer:
            # The thread shares the interpreter's lock with the event loop. While a queue lasts,
            # it rests as long as it worked, which leaves at least half of the time to rolls.
            if is_queued:
                time.sleep(max(0.0, self._rest_until - time.monotonic()))
            started = time.thread_time()
            try:
                return work(given)
            finally:
                self._rest_until = time.monotonic() + time.thread_time() - started

        self._waiting += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(paced))
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
