"""The Store is the one object through which a server reads and writes its database."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, Executable, bindparam, select

from onedie.concurrency import KeyedLock
from onedie.errors import Unavailable
from onedie.storage.connections.database import (
    READERS,
    SEARCHERS,
    SNAPSHOT_SECONDS,
    TIMEOUT_SECONDS,
    Database,
)
from onedie.storage.connections.in_use import Heartbeat
from onedie.storage.connections.reader import Reader
from onedie.storage.queries import series
from onedie.storage.queries.activity import fingerprints_of
from onedie.storage.queries.boards import BoardChanges, BoardState, board_changes
from onedie.storage.queries.computer_players import always_computer
from onedie.storage.queries.rankings import Rankings, rankings_of
from onedie.storage.queries.selection import (
    Cursor,
    Selection,
    by_change,
    by_creation,
    filter_conditions,
    select_games,
)
from onedie.storage.queries.series_games import (
    Extras,
    SeriesGame,
    count_series_mentioning,
    read_series,
    read_series_mentioning,
)
from onedie.storage.queries.totals import Totals, totals_of
from onedie.storage.records import HistoryEntry, KeySet, Seating, StoredGame, StoredGroup, stamp_of
from onedie.storage.schema import rows
from onedie.storage.schema.tables import (
    GAMES,
    GAMES_BY_ID,
    GROUP_CLOSED_AT,
    SERIES,
    WHOLE_GAME,
    WRITES,
)
from onedie.storage.writing.claims import Claim, ClaimTable
from onedie.storage.writing.deletions import by_deletion, read_resync_before
from onedie.storage.writing.groups import GroupTable
from onedie.storage.writing.writer import Writer

T = TypeVar("T")

MAX_QUEUED_READS = 2048
MAX_QUEUED_AGGREGATIONS = 256
# Searches, such as lists of games, run one at a time for each group, app or series. This is how
# many of them may be waiting before the next is rejected.
MAX_QUEUED_SEARCHES = 512
# One read of a history stops after this many throws, to bound its time and memory.
MAX_THROWS_READ = 20_000
# The most ids in one statement. This is under both databases' limits on parameters.
_MAX_PARAMETERS = 10_000

_IS_WANTED = GAMES.c.id.in_(bindparam("wanted", expanding=True))
_GAME = select(*WHOLE_GAME).where(GAMES.c.id == bindparam("id"))
_STAMPS = select(GAMES.c.id, GAMES.c.version, GAMES.c.updated_at, GROUP_CLOSED_AT).where(_IS_WANTED)


class GameChange(NamedTuple):
    """When a game last changed, and its version then. The version is None if it was deleted."""

    at: datetime
    id: str
    version: int | None

    @property
    def cursor(self) -> Cursor:
        """This change's position in the order of changes."""
        return (self.at, self.id)


class ChangePage(NamedTuple):
    """One page of changed games, and the time `resync_before`.

    A reader whose cursor is before that time may have missed changes, because of a restore or a
    purge. The time is None if nothing has been lost.
    """

    games: list[GameChange]
    resync_before: datetime | None


class Store:
    """A server's access to its database. Reads and writes raise Unavailable during an outage."""

    def __init__(self, url: str) -> None:
        self.database = Database(url)
        # There are three pools of threads, so that a long search never delays the read of a single
        # game, and slow statistics delay neither.
        self._quick_reads = Reader(
            self.database.reading,
            threads=READERS,
            max_waiting=MAX_QUEUED_READS,
            timeout=TIMEOUT_SECONDS,
        )
        self._searches = Reader(
            self.database.reading,
            threads=SEARCHERS,
            max_waiting=MAX_QUEUED_READS,
            timeout=TIMEOUT_SECONDS,
        )
        self._aggregations = Reader(
            self.database.snapshot,
            threads=SEARCHERS,
            max_waiting=MAX_QUEUED_AGGREGATIONS,
            timeout=SNAPSHOT_SECONDS,
        )
        self._run = self._quick_reads.run
        self._search_lock = KeyedLock(MAX_QUEUED_SEARCHES)
        self._aggregation_lock = KeyedLock(MAX_QUEUED_AGGREGATIONS // 4)
        self._writer = Writer(self.database)
        self.write = self._writer.submit
        self._heartbeat = Heartbeat(self.database)

    @property
    def is_writing(self) -> bool:
        return self._writer.is_busy

    async def open(self) -> None:
        """Start using the database, so that commands such as `onedie restore` see it is in use."""
        self._heartbeat.start()
        self._writer.schedule_checkpoint()
        with suppress(Unavailable):
            await self.ping()

    async def close(self) -> None:
        self._heartbeat.stop()
        await self._writer.close()
        for reader in (self._quick_reads, self._searches, self._aggregations):
            reader.close()
        self.database.close()

    async def ping(self) -> None:
        await self._read(select(GAMES.c.id).limit(1))

    async def game(self, game_id: str) -> StoredGame | None:
        return next(iter(await self._read_games(_GAME, {"id": game_id})), None)

    async def games(
        self, ids: Collection[str], matching: Selection | None = None
    ) -> list[StoredGame]:
        """Return those of these games that exist, and that match the filters of `matching`."""
        query = GAMES_BY_ID
        if matching and (conditions := filter_conditions(matching)):
            query = query.where(*conditions)
        return [game for some in _in_chunks(ids) for game in await self._read_games(query, some)]

    async def stamps(self, ids: Collection[str]) -> dict[str, tuple[str, datetime | None]]:
        """Return each game's `stamp` and its `group_closed_at`, by id.

        Together they show whether a copy of the game is up to date. Deleted games are left out.
        """
        found = [row for some in _in_chunks(ids) for row in await self._read(_STAMPS, some)]
        return {
            row.id: (stamp_of(row.version, row.updated_at), row.group_closed_at) for row in found
        }

    async def selected_games(
        self, selection: Selection, after: Cursor | None, limit: int, *, newest_first: bool = True
    ) -> list[StoredGame]:
        query = by_creation(selection, after, newest_first=newest_first)
        return await self._find_games(selection, query.limit(limit))

    async def changes(self, selection: Selection, after: Cursor, limit: int) -> ChangePage:
        """Return the next `limit` changes after `after`, oldest first.

        They include changes to the selected games. They also include every deletion in the
        selection's app or group, whatever the filters.
        """
        queries = (by_change(selection, after), by_deletion(selection.owner, after))

        def fetch(connection: Connection) -> ChangePage:
            found = [row for query in queries for row in connection.execute(query.limit(limit))]
            changes = sorted(map(GameChange._make, found), key=lambda change: change.cursor)
            # Read this after the changes, so that it reflects any purge that ran during the
            # queries.
            return ChangePage(changes[:limit], read_resync_before(connection))

        return await self._search(selection, fetch)

    async def activity(
        self, owners: Collection[Selection], since: datetime
    ) -> dict[Selection, object]:
        """Return a fingerprint of the recent activity of each of these apps and groups.

        A fingerprint changes whenever one of the owner's games is written or deleted after `since`.
        A group that does not exist is left out.
        """
        owners = list(owners)
        return await self._run(lambda connection: fingerprints_of(connection, owners, since))

    async def totals(self, selection: Selection) -> Totals:
        return await self._aggregate(selection, lambda connection: totals_of(connection, selection))

    async def rankings(self, selection: Selection) -> Rankings:
        return await self._aggregate(
            selection, lambda connection: rankings_of(connection, selection)
        )

    async def board_changes(self, selection: Selection, known: BoardState) -> BoardChanges | None:
        return await self._aggregate(selection, lambda each: board_changes(each, selection, known))

    async def groups(self, ids: Collection[str]) -> list[StoredGroup]:
        return await self._run(lambda connection: GroupTable(connection).among(list(ids)))

    async def group_with_key(self, key_hash: str) -> StoredGroup | None:
        return await self._run(lambda connection: GroupTable(connection).with_key(key_hash))

    async def key_sets(self, series_ids: Collection[str]) -> dict[str, list[KeySet]]:
        """Return the key sets of each of these series that exists, by series id."""
        query = select(SERIES.c.id, SERIES.c.key_hashes).where(SERIES.c.id.in_(list(series_ids)))
        return {id: [KeySet(*each) for each in sets] for id, sets in await self._read(query)}

    async def games_of_series(
        self, series_ids: Collection[str], status: str | None, limit: int
    ) -> list[StoredGame]:
        """Return up to `limit` games of these series, the most recently played first."""
        query = select(GAMES.c.id).where(GAMES.c.series_id.in_(list(series_ids)))
        if status:
            query = query.where(GAMES.c.status == status)
        order = (GAMES.c.played_at.desc(), GAMES.c.id)
        latest = query.order_by(*order).limit(limit).correlate(None)
        return await self._find_games(
            Selection(series_ids=tuple(series_ids)),
            select(*WHOLE_GAME).where(GAMES.c.id.in_(latest)).order_by(*order),
        )

    async def ids_in_series(self, series_id: str, *, last: int) -> list[str]:
        """Return the ids of the series' newest `last` games, oldest first."""
        query = select(GAMES.c.id).where(GAMES.c.series_id == series_id)
        # The series' last game is the one that has no rematch. Put it first whatever its time,
        # since servers' clocks may differ.
        query = query.order_by(GAMES.c.rematch_id.is_not(None), GAMES.c.created_at.desc())
        found = await self._search(
            Selection(series_ids=(series_id,)),
            lambda connection: connection.scalars(query.limit(last)).all(),
        )
        return list(reversed(found))

    async def standing(self, game: StoredGame, *, without: Collection[str] = ()) -> series.Standing:
        """Return the Standing of the game's series, without the games whose ids are in `without`.

        If the series has too many people to list, this game's players are kept first.
        """
        present = [person.number for person in game.people]
        return await self._search(
            Selection(series_ids=(game.series_id,)),
            lambda connection: series.standing(connection, game.series_id, present, without),
        )

    async def always_computer(self, series_id: str, numbers: Collection[int]) -> set[int]:
        """Return those of these person numbers whose seat has always been the computer's."""
        return await self._search(
            Selection(series_ids=(series_id,)),
            lambda connection: always_computer(connection, series_id, numbers),
        )

    async def series_games(self, series_id: str, extras: Extras) -> list[SeriesGame]:
        """Return a light summary of each of the series' games, oldest first.

        `extras` says whether their metadata and their earlier seatings are read too.
        """
        read = self._aggregate if extras.history else self._search
        owner = Selection(series_ids=(series_id,))
        return await read(owner, lambda connection: read_series(connection, series_id, extras))

    async def series_mentioning(self, selection: Selection) -> list[list[SeriesGame]]:
        """Find the series in which the selection's player plays or has played.

        Returns one list of games for each series.
        """
        return await self._aggregate(
            selection, lambda each: read_series_mentioning(each, selection)
        )

    async def count_series_mentioning(self, selection: Selection) -> dict[str, int]:
        """Find the series in which the selection's player plays or has played.

        Returns each one's total number of games, by series id.
        """
        return await self._aggregate(
            selection, lambda each: count_series_mentioning(each, selection)
        )

    async def claim_on(self, series_id: str) -> Claim | None:
        return await self._run(lambda connection: ClaimTable(connection).get(series_id))

    async def claims_of(self, owner: Selection) -> dict[str, Claim]:
        """Return the claims on a group's or an app's series, by series id."""
        return await self._run(lambda connection: ClaimTable(connection).of_owner(owner))

    async def latest_seatings(self, selection: Selection, limit: int) -> list[Seating]:
        """Return the seatings of the selection's `limit` latest games, the latest first."""
        query = select_games(selection, GAMES.c.seating)
        found = await self._read(query.order_by(GAMES.c.played_at.desc()).limit(limit))
        return [rows.seating_from(row.seating) for row in found]

    async def entries(self, game_id: str, *, first: int, limit: int) -> list[HistoryEntry]:
        """Return up to `limit` entries of a game's history, from version `first` on.

        It returns fewer if they hold over MAX_THROWS_READ throws.
        """
        query = select(WRITES).where(WRITES.c.game_id == game_id, WRITES.c.version >= first)
        query = query.order_by(WRITES.c.version).limit(limit).execution_options(yield_per=100)

        def fetch(connection: Connection) -> list[HistoryEntry]:
            entries = []
            throws = 0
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

    async def _search(self, selection: Selection, read: Callable[[Connection], T]) -> T:
        async with self._search_lock.hold(selection.owner):
            return await self._searches.run(read)

    async def _aggregate(self, selection: Selection, read: Callable[[Connection], T]) -> T:
        async with self._aggregation_lock.hold(selection.owner):
            return await self._aggregations.run(read)

    async def _find_games(self, selection: Selection, query: Executable) -> list[StoredGame]:
        return await self._search(
            selection, lambda connection: _games_from(connection.execute(query))
        )

    async def _read_games(
        self, query: Executable, parameters: dict[str, Any] | None = None
    ) -> list[StoredGame]:
        return await self._run(
            lambda connection: _games_from(connection.execute(query, parameters))
        )


def _games_from(found: Iterable[Any]) -> list[StoredGame]:
    return [rows.game_from_row(row) for row in found]


def _in_chunks(ids: Collection[str]) -> Iterator[dict[str, list[str]]]:
    wanted = list(ids)
    for start in range(0, len(wanted), _MAX_PARAMETERS):
        yield {"wanted": wanted[start : start + _MAX_PARAMETERS]}
