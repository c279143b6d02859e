"""Store: the reads, and the way to the writer. No database call runs on the event loop."""

import asyncio
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import Any, TypeVar

from sqlalchemy import Connection, Executable, bindparam, func, select, tuple_

from onedie.storage import rows
from onedie.storage.database import PATIENCE_SECONDS, READERS, Database
from onedie.storage.outages import OUTAGES, overloaded, unavailable
from onedie.storage.records import LogEntry, StoredGame, stamp_of
from onedie.storage.tables import GAMES, WRITES
from onedie.storage.writer import Writer

T = TypeVar("T")

MAX_READING = 2048
# In one read of a log, which bounds its time and memory.
MAX_THROWS_READ = 20_000
# Below both databases' limits on the parameters of one statement.
_MOST_PARAMETERS = 10_000

_IS_WANTED = GAMES.c.id.in_(bindparam("wanted", expanding=True))
_GAME = select(GAMES).where(GAMES.c.id == bindparam("id"))
_GAMES = select(GAMES).where(_IS_WANTED)
_STAMPS = select(GAMES.c.id, GAMES.c.version, GAMES.c.updated_at).where(_IS_WANTED)


class Store:
    """A server's access to its database. Each call raises Unavailable during an outage."""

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
        return next(iter(await self._read_games(_GAME, {"id": game_id})), None)

    async def games(self, ids: Collection[str]) -> list[StoredGame]:
        return [game for some in _in_parts(ids) for game in await self._read_games(_GAMES, some)]

    async def stamps(self, ids: Collection[str]) -> dict[str, str]:
        """The `stamp` of each of these games that still exists."""
        found = [row for some in _in_parts(ids) for row in await self._read(_STAMPS, some)]
        return {row.id: stamp_of(row.version, row.updated_at) for row in found}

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
        return await self._read_games(query)

    async def games_of_series(
        self, series_ids: Collection[str], status: str | None, limit: int
    ) -> list[StoredGame]:
        """The most recently played first."""
        query = select(GAMES).where(GAMES.c.series_id.in_(list(series_ids)))
        if status:
            query = query.where(GAMES.c.status == status)
        return await self._read_games(query.order_by(GAMES.c.updated_at.desc()).limit(limit))

    async def outcomes(self, series_id: str, *, without: str) -> list[tuple[list[int], int]]:
        """Each set of winners among a series' finished games, and how often it won."""
        found = await self._read(
            select(GAMES.c.winners, func.count())
            .where(GAMES.c.series_id == series_id, GAMES.c.status == "finished")
            .where(GAMES.c.id != without)
            .group_by(GAMES.c.winners)
        )
        return [([int(seat) for seat in winners], count) for winners, count in found]

    async def entries(self, game_id: str, *, first: int, limit: int) -> list[LogEntry]:
        """A game's log from version `first` on. Large entries make it stop short of `limit`."""
        query = select(WRITES).where(WRITES.c.game_id == game_id, WRITES.c.version >= first)
        query = query.order_by(WRITES.c.version).limit(limit).execution_options(yield_per=100)

        def fetch(connection: Connection) -> list[LogEntry]:
            entries, throws = [], 0
            with connection.execute(query) as found:
                for entry in map(rows.entry_from_row, found):
                    entries.append(entry)
                    throws += len(entry.change.removed or ()) + len(entry.change.added or ())
                    if throws > MAX_THROWS_READ:
                        break
            return entries

        return await self._run(fetch)

    async def _read(
        self, query: Executable, parameters: dict[str, Any] | None = None
    ) -> Sequence[Any]:
        return await self._run(lambda connection: connection.execute(query, parameters).all())

    async def _read_games(
        self, query: Executable, parameters: dict[str, Any] | None = None
    ) -> list[StoredGame]:
        def fetch(connection: Connection) -> list[StoredGame]:
            return [rows.game_from_row(row) for row in connection.execute(query, parameters)]

        return await self._run(fetch)

    async def _run(self, read: Callable[[Connection], T]) -> T:
        def fetch() -> T:
            with self.database.reading() as connection:
                return read(connection)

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


def _in_parts(ids: Collection[str]) -> Iterator[dict[str, list[str]]]:
    wanted = list(ids)
    for start in range(0, len(wanted), _MOST_PARAMETERS):
        yield {"wanted": wanted[start : start + _MOST_PARAMETERS]}
