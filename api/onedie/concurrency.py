"""Lets groups or apps take turns at something slow, so that a busy one holds up only itself."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager

from onedie.errors import Unavailable


class KeyedLock:
    """One at a time for each owner. Whatever they then queue for holds one of each owner's."""

    def __init__(self, most_waiting: int | None = None) -> None:
        self._most_waiting = most_waiting
        self._locks: dict[Hashable, asyncio.Lock] = {}
        self._waiting: Counter[Hashable] = Counter()

    @asynccontextmanager
    async def of(self, owner: Hashable) -> AsyncIterator[None]:
        """Raises Unavailable at once if too many of this owner's are waiting."""
        if self._waiting[owner] == self._most_waiting:
            raise Unavailable("Too many requests about these games are waiting. Send this again.")
        self._waiting[owner] += 1
        try:
            async with self._locks.setdefault(owner, asyncio.Lock()):
                yield
        finally:
            self._waiting[owner] -= 1
            if not self._waiting[owner]:
                del self._waiting[owner], self._locks[owner]
