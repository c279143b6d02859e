"""Threads that read, so that no database call runs on the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import TypeVar

from sqlalchemy import Connection

from onedie.storage.outages import OUTAGES, overloaded, unavailable

T = TypeVar("T")


class Reader:
    """A few threads and a bounded queue. What does not fit is refused at once."""

    def __init__(
        self,
        connect: Callable[[], AbstractContextManager[Connection]],
        *,
        threads: int,
        most_waiting: int,
        patience: float,
    ) -> None:
        self._connect, self._most_waiting, self._patience = connect, most_waiting, patience
        self._threads = ThreadPoolExecutor(threads, "onedie-reader")
        self._waiting = 0

    async def run(self, read: Callable[[Connection], T]) -> T:
        def fetch() -> T:
            with self._connect() as connection:
                return read(connection)

        if self._waiting >= self._most_waiting:
            raise overloaded()
        self._waiting += 1
        try:
            async with asyncio.timeout(self._patience):
                return await asyncio.wrap_future(self._threads.submit(fetch))
        except (*OUTAGES, TimeoutError) as error:
            raise unavailable(error) from None
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
