"""Store: the reads, and the way to the writer. No database call runs on the event loop."""

import asyncio
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import Any

from sqlalchemy import Executable, bindparam, func, select, tuple_

from onedie.storage import rows
from onedie.storage.database import READERS, Database
from onedie.storage.outages import OUTAGES, PATIENCE_SECONDS, overloaded, unavailable
from onedie.storage.records import LogEntry, StoredGame
from onedie.storage.tables import GAMES, WRITES
from onedie.storage.writer import Writer

MAX_READING = 2048
# Below both databases' limits on the parameters of one statement.
_MOST_PARAMETERS = 10_000

_IS_WANTED = GAMES.c.id.in_(bindparam("wanted", expanding=True))
_GAME = select(GAMES).where(GAMES.c.id == bindparam("id"))
_GAMES = select(GAMES).where(_IS_WANTED)
_VERSIONS = select(GAMES.c.id, GAMES.c.version).where(_IS_WANTED)


class Store:
    def __init__(self, url: str) -> None:
        self.database = Database(url)
        self._readers = ThreadPoolExecutor(READERS, "onedie-reader")
        self._reading = 0
        self._writer = Writer(self.database.writer)
        self.write = self._writer.submit

    async def close(self) -> None:
        await self._writer.close()
        self._readers.shutdown(wait=False, cancel_futures=True)
        self.database.close()

    async def ping(self) -> None:
        await self._read(select(GAMES.c.id).limit(1))

    async def game(self, game_id: str) -> StoredGame | None:
        found = await self._read(_GAME, {"id": game_id})
        return rows.game_from_row(found[0]) if found else None

    async def games(self, ids: Collection[str]) -> list[StoredGame]:
        return [rows.game_from_row(row) for row in await self._read_each(_GAMES, ids)]

    async def versions(self, ids: Collection[str]) -> dict[str, int]:
        return dict(await self._read_each(_VERSIONS, ids))

    async def games_of_app(
        self,
        app: str,
        *,
        status: str | None,
        variant: str | None,
        created_after: datetime | None,
        before: tuple[datetime, str] | None,
        limit: int,
    ) -> list[StoredGame]:
        query = select(GAMES).where(GAMES.c.app == app)
        if status:
            query = query.where(GAMES.c.status == status)
        if variant:
            query = query.where(GAMES.c.variant == variant)
        if created_after:
            query = query.where(GAMES.c.created_at > created_after)
        if before:
            query = query.where(tuple_(GAMES.c.created_at, GAMES.c.id) < before)
        query = query.order_by(GAMES.c.created_at.desc(), GAMES.c.id.desc()).limit(limit)
        return [rows.game_from_row(row) for row in await self._read(query)]

    async def games_of_series(self, series_ids: Collection[str], limit: int) -> list[StoredGame]:
        """The most recently played first."""
        query = select(GAMES).where(GAMES.c.series_id.in_(list(series_ids)))
        found = await self._read(query.order_by(GAMES.c.updated_at.desc()).limit(limit))
        return [rows.game_from_row(row) for row in found]

    async def outcomes(self, series_id: str) -> list[tuple[list[int], int]]:
        """Each set of winners among a series' finished games, and how often it won."""
        found = await self._read(
            select(GAMES.c.winners, func.count())
            .where(GAMES.c.series_id == series_id, GAMES.c.status == "finished")
            .group_by(GAMES.c.winners)
        )
        return [([int(seat) for seat in winners], count) for winners, count in found]

    async def entries(self, game_id: str, *, first: int, limit: int) -> list[LogEntry]:
        query = select(WRITES).where(WRITES.c.game_id == game_id, WRITES.c.version >= first)
        found = await self._read(query.order_by(WRITES.c.version).limit(limit))
        return [rows.entry_from_row(row) for row in found]

    async def _read_each(self, query: Executable, ids: Collection[str]) -> list[Any]:
        wanted, found = list(ids), list[Any]()
        for start in range(0, len(wanted), _MOST_PARAMETERS):
            found += await self._read(query, {"wanted": wanted[start : start + _MOST_PARAMETERS]})
        return found

    async def _read(
        self, query: Executable, parameters: dict[str, Any] | None = None
    ) -> Sequence[Any]:
        def fetch() -> Sequence[Any]:
            with self.database.reader.connect() as connection:
                return connection.execute(query, parameters).all()

        if self._reading >= MAX_READING:
            raise overloaded()
        self._reading += 1
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                return await asyncio.wrap_future(self._readers.submit(fetch))
        except (*OUTAGES, TimeoutError) as error:
            raise unavailable(error) from None
        finally:
            self._reading -= 1
