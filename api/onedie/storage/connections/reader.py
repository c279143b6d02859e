"""Runs reads in threads, so that no database call blocks the event loop."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TypeVar

from sqlalchemy import Connection

from onedie.concurrency import BoundedPool
from onedie.storage.connections.outages import OUTAGES, unavailable

T = TypeVar("T")


class Reader:
    """Runs reads in threads, each on its own connection.

    A caller that has waited for `timeout` seconds gets Unavailable, though its read may run on.
    """

    def __init__(
        self,
        connect: Callable[[], AbstractContextManager[Connection]],
        *,
        threads: int,
        max_waiting: int,
        timeout: float,
    ) -> None:
        self._connect = connect
        self._timeout = timeout
        self._pool = BoundedPool("the database", threads=threads, max_waiting=max_waiting)
        self.close = self._pool.close

    async def run(self, read: Callable[[Connection], T]) -> T:
        """Return `read(connection)`.

        Raises Unavailable for an outage, a timeout or a full queue.
        """

        def fetch() -> T:
            with self._connect() as connection:
                return read(connection)

        try:
            async with asyncio.timeout(self._timeout):
                return await self._pool.run(fetch)
        except (*OUTAGES, TimeoutError) as error:
            raise unavailable(error) from None
