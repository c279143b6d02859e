"""Works the odds out off the event loop, and remembers the recent ones."""

import asyncio

from async_lru import alru_cache

from onedie import odds
from onedie.concurrency import BoundedPool
from onedie.rules import Position, Setup


class OddsCache:
    """Every phone at a table asks within a moment, so those who ask the same share one answer."""

    def __init__(self) -> None:
        self._pool = BoundedPool("odds")
        self._recent = alru_cache(128)(self._work_out)
        # Kept apart from the odds of games in play, which would soon push these out.
        self.from_start = alru_cache(512)(self._from_start)
        self.close = self._pool.close

    async def of(self, position: Position) -> odds.Odds:
        """Give the odds. If the caller stops waiting, they are still finished for the next one."""
        return await asyncio.shield(self._recent(position))

    async def _from_start(self, setup: Setup) -> odds.Odds:
        return await self.of(Position(setup))

    async def _work_out(self, position: Position) -> odds.Odds:
        return await self._pool.run(lambda: odds.odds_of(position))
