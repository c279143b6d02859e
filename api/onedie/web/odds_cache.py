"""Computes odds in a thread, and caches the recent results."""

import asyncio

from async_lru import alru_cache

from onedie import odds
from onedie.concurrency import BoundedPool
from onedie.odds.certainty import certain_results
from onedie.rules import Position, Setup


class OddsCache:
    """A cache of odds. Concurrent requests for one position share a single computation."""

    def __init__(self) -> None:
        self._pool = BoundedPool("odds")
        self._recent = alru_cache(128)(self._work_out)
        # The statistics use a cache of their own, so that the odds of games in play do not evict
        # theirs.
        self.from_start = alru_cache(512)(self._from_start)
        self.close = self._pool.close

    async def of(self, position: Position) -> odds.Odds:
        """Return the position's odds. Raises Unavailable if too many computations are waiting.

        The computation goes on and is cached even if the caller is cancelled.
        """
        return await asyncio.shield(self._recent(position))

    async def certain_results(self, position: Position) -> list[bool | None]:
        """Return for each seat True if it must win, False if it cannot, and else None.

        Raises Unavailable if too many computations are waiting.
        """
        return await self._pool.run(lambda: certain_results(position))

    async def _from_start(self, setup: Setup) -> odds.Odds:
        return await self.of(Position(setup))

    async def _work_out(self, position: Position) -> odds.Odds:
        return await self._pool.run(lambda: odds.odds_of(position))
