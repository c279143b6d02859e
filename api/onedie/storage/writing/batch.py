"""A Batch is one transaction, which many writes share.

It first reads the games that they need. Each write then runs in memory, and sees what the earlier
ones did. `flush` then stores all the games with a fixed number of SQL statements.
"""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    BindParameter,
    Connection,
    Executable,
    bindparam,
    delete,
    exists,
    insert,
    select,
    update,
)

from onedie.storage.records import (
    CreationRecord,
    HistoryEntry,
    KeySet,
    Seating,
    StoredGame,
    seatings_in,
)
from onedie.storage.schema import derived, rows
from onedie.storage.schema.marks import Mark, add_mark
from onedie.storage.schema.tables import (
    CREATIONS,
    GAMES,
    GAMES_BY_ID,
    RESULTS,
    SERIES,
    TAGS,
    WRITES,
)
from onedie.storage.writing.claims import ClaimTable
from onedie.storage.writing.deletions import record_deletions
from onedie.storage.writing.groups import GroupTable
from onedie.storage.writing.locks import lock_series
from onedie.storage.writing.redactor import HistoryRedactor

_WANTED: BindParameter[list[str]] = bindparam("wanted", expanding=True)
_FIND_IN_SERIES = select(GAMES.c.id).where(GAMES.c.series_id.in_(_WANTED))
_FIND_BEFORE = select(GAMES.c.id).where(GAMES.c.rematch_id == bindparam("game"))
_FIND_ENTRIES = select(WRITES).where(WRITES.c.receipt.in_(_WANTED))
_FIND_CREATIONS = select(CREATIONS).where(CREATIONS.c.key_hash.in_(_WANTED))
_INSERT_SERIES = insert(SERIES)
_UPDATE_SERIES = update(SERIES).where(SERIES.c.id == bindparam("series"))
_DELETE_SERIES = delete(SERIES).where(
    SERIES.c.id == bindparam("series"), ~exists().where(GAMES.c.series_id == SERIES.c.id)
)
_INSERT_GAME = insert(GAMES)
_UPDATE_GAME = update(GAMES).where(GAMES.c.id == bindparam("game_id"))
_DELETE_GAME = delete(GAMES).where(GAMES.c.id == bindparam("game"))
_INSERT_ENTRY = insert(WRITES)
_INSERT_CREATION = insert(CREATIONS)
_DELETE_CREATION = delete(CREATIONS).where(
    CREATIONS.c.key_hash == bindparam("hash"), CREATIONS.c.game_id == bindparam("game")
)
_INSERT_TAG = insert(TAGS)
_FIND_TAGS = select(TAGS.c.game_id, TAGS.c.tag).where(TAGS.c.game_id.in_(_WANTED))
_DELETE_TAG = delete(TAGS).where(*(column == bindparam(column.name) for column in TAGS.c))
_INSERT_RESULT = insert(RESULTS)
_FIND_RESULTS = select(RESULTS).where(RESULTS.c.game_id.in_(_WANTED))
_DELETE_RESULT = delete(RESULTS).where(
    RESULTS.c.game_id == bindparam("game"), RESULTS.c.seat == bindparam("place")
)


class Prefetch(NamedTuple):
    """Tells a batch what to read and lock before it runs one write.

    The batch reads the games in `game_ids`, and locks their series, the series in `series_ids`, and
    the group. The write may change only what is locked.

    Two fields detect a retry. `idempotency_id` finds an earlier write to a game, and `creation`
    finds an earlier creation of one.
    """

    game_ids: Sequence[str] = ()
    idempotency_id: str | None = None
    creation: str | None = None
    group_id: str | None = None
    series_ids: Sequence[str] = ()


class Batch:
    """Holds the games that the writes of one transaction read and save.

    Games are not stored until `flush`. Changes through `groups` and `claims` run their SQL at once.
    """

    def __init__(self, connection: Connection, prefetch: Sequence[Prefetch]) -> None:
        self._connection = connection
        self.groups = GroupTable(connection)
        self.claims = ClaimTable(connection)
        # `_read` has each game as it is in the database, and `_games` as the writes have left it.
        self._read: dict[str, StoredGame] = {}
        self._games: dict[str, StoredGame] = {}
        self._entries_by_idempotency_id: dict[str | None, HistoryEntry] = {}
        self._creations: dict[str | None, CreationRecord] = {}
        self._entries: list[HistoryEntry] = []
        self.redactor = HistoryRedactor(connection, self._entries)
        self._earlier_seatings: dict[str, list[Seating]] = {}
        # The key sets that this batch has saved, by series id.
        self._key_sets: dict[str, list[KeySet]] = {}
        # The id of each game that has been saved or deleted, in the order of the writes.
        self.written_ids: list[str] = []
        self._deleted: set[str] = set()
        self._new_creations: list[CreationRecord] = []
        self._expired: list[CreationRecord] = []

        idempotency_ids = [each.idempotency_id for each in prefetch if each.idempotency_id]
        creations = [each.creation for each in prefetch if each.creation]
        game_ids = {id for each in prefetch for id in each.game_ids}
        lock_series(connection, game_ids, {id for each in prefetch for id in each.series_ids})
        self._load(game_ids)
        for group_id in sorted({each.group_id for each in prefetch if each.group_id}):
            self.groups.get(group_id, lock=True)
        # Look for earlier copies of these requests only after taking the locks. Until then, another
        # server could be committing one, and the lookup would miss it.
        if idempotency_ids:
            found = connection.execute(_FIND_ENTRIES, {"wanted": idempotency_ids}).all()
            self._entries_by_idempotency_id = {
                row.receipt: rows.entry_from_row(row) for row in found
            }
        if creations:
            found = connection.execute(_FIND_CREATIONS, {"wanted": creations}).all()
            self._creations = {row.key_hash: CreationRecord(**row._mapping) for row in found}

    def game(self, game_id: str) -> StoredGame | None:
        """Return a prefetched game with this batch's writes so far, or None if it is missing."""
        game = self._games.get(game_id)
        if game is None or game_id in self._deleted:
            return None
        if game.series_id in self._key_sets:
            return game._replace(key_sets=self._key_sets[game.series_id])
        return game

    def games(self, ids: Collection[str]) -> list[StoredGame]:
        """Return those of these games that exist, in the same order, reading them if necessary."""
        self._load(ids)
        return [game for id in ids if (game := self.game(id))]

    def games_of(self, series_ids: Collection[str], most: int) -> list[StoredGame] | None:
        """Return all the games of these series, oldest first, or None if there are over `most`."""
        query = _FIND_IN_SERIES.limit(most + 1)
        stored = self._connection.scalars(query, {"wanted": list(series_ids)}).all()
        if len(stored) > most:
            return None
        self._load(stored)
        # Filter the games in memory, so as to include those that this batch has created.
        games = self.games([id for id, game in self._games.items() if game.series_id in series_ids])
        return sorted(games, key=lambda game: game.created_at) if len(games) <= most else None

    def game_before(self, game_id: str) -> StoredGame | None:
        """Return the game that has this one as its rematch, or None."""
        self._load(self._connection.scalars(_FIND_BEFORE, {"game": game_id}).all())
        # Search the games in memory, since an earlier write in this batch may have changed a link.
        known = self.games(list(self._games))
        return next((game for game in known if game.rematch_id == game_id), None)

    def entry_for(self, idempotency_id: str | None) -> HistoryEntry | None:
        """Return the history entry made by an earlier request with this id, or None."""
        return self._entries_by_idempotency_id.get(idempotency_id)

    def creation_for(self, key_hash: str | None) -> CreationRecord | None:
        """Return the record of the game that this idempotency key created, or None."""
        return self._creations.get(key_hash)

    def save(self, game: StoredGame, entry: HistoryEntry | None = None) -> None:
        """Save the game in the batch. If this is a new version, pass its history `entry` too."""
        if (old := self._games.get(game.id)) and _seating(old) != _seating(game):
            self._earlier_seatings.setdefault(game.id, []).append(old.people)
        self._games[game.id] = game
        self.written_ids.append(game.id)
        if entry:
            self._entries.append(entry)
            if entry.idempotency_id:
                self._entries_by_idempotency_id[entry.idempotency_id] = entry

    def save_keys(self, game: StoredGame, key_sets: list[KeySet]) -> StoredGame:
        """Replace the keys of the game's series. Returns `game` with the new keys."""
        self._key_sets[game.series_id] = key_sets
        return game._replace(key_sets=key_sets)

    def save_creation(self, creation: CreationRecord) -> None:
        if expired := self._creations.get(creation.key_hash):
            self._expired.append(expired)
        self._creations[creation.key_hash] = creation
        self._new_creations.append(creation)

    def delete(self, game_id: str) -> None:
        self._deleted.add(game_id)
        self.written_ids.append(game_id)

    @property
    def has_erased(self) -> bool:
        """True if the batch removes data that must not stay in SQLite's files."""
        has_deleted = bool(self._deleted) or self.groups.has_deleted
        return has_deleted or bool(self.redactor.erased_games) or self.claims.has_erased

    def flush(self) -> None:
        """Run the SQL that stores everything the writes have saved or deleted."""
        added = [game for game in self._games.values() if game.id not in self._read]
        changed = [
            (old, new) for id, old in self._read.items() if (new := self._games[id]) is not old
        ]
        self._run(_INSERT_GAME, [rows.new_game_row(game) for game in added])
        self._run(
            _UPDATE_GAME, [{"game_id": new.id, **rows.changing_columns(new)} for _, new in changed]
        )
        reseated = [new for old, new in changed if _seating(new) != _seating(old)]
        self._run(
            _UPDATE_GAME,
            [{"game_id": game.id, "seating": rows.seating_text(game.people)} for game in reseated],
        )
        dated = [new for old, new in changed if new.played_at != old.played_at]
        self._run(_UPDATE_GAME, [{"game_id": g.id, "played_at": g.played_at} for g in dated])
        firsts = [game for game in added if game.id == game.series_id]
        self._run(_INSERT_SERIES, [{"id": game.id, "key_hashes": game.key_sets} for game in firsts])
        self._run(
            _UPDATE_SERIES,
            [{"series": id, "key_hashes": sets} for id, sets in self._key_sets.items()],
        )
        self._run(_INSERT_ENTRY, [rows.entry_row(entry) for entry in self._entries])
        self.redactor.flush()
        self._run(
            _DELETE_CREATION, [{"hash": c.key_hash, "game": c.game_id} for c in self._expired]
        )
        self._run(_INSERT_CREATION, [creation._asdict() for creation in self._new_creations])
        self._flush_tags(added, changed)
        self._flush_results(added, changed)
        self._run(_DELETE_GAME, [{"game": id} for id in self._deleted])
        self._run(_DELETE_SERIES, [{"series": self._games[id].series_id} for id in self._deleted])
        record_deletions(self._connection, [self._games[id] for id in self._deleted])
        if self.has_erased:
            add_mark(self._connection, Mark.ERASED)

    def _flush_tags(
        self, added: list[StoredGame], changed: list[tuple[StoredGame, StoredGame]]
    ) -> None:
        """Update the `tags` table for these games. `changed` has (old, new) pairs.

        It needs a game's history only if something was erased from it.
        """
        erased = self.redactor.erased_games

        def tags_of(game: StoredGame) -> set[str]:
            if game.id in erased:
                return derived.tags_in(game, seatings_in(self.redactor.entries(game.id)))
            return derived.tags_in(game, self._earlier_seatings.get(game.id, ()))

        retagged = [
            (old, new)
            for old, new in changed
            if new.id in erased or new.id in self._earlier_seatings or new.metadata != old.metadata
        ]
        stored = self._stored_tags([new.id for _, new in retagged])
        old_rows = []
        new_rows = [row for game in added for row in derived.rows_of_tags(game, tags_of(game))]
        for old, new in retagged:
            tags = tags_of(new)
            # The tags that may have to be deleted. Normally they are the ones for the game's values
            # before this batch. If its history was erased, they are all its stored tags.
            outdated = stored[new.id] if new.id in erased else derived.tags_in(old)
            old_rows += derived.rows_of_tags(new, outdated - tags)
            new_rows += derived.rows_of_tags(new, tags - stored[new.id])
        self._run(_DELETE_TAG, old_rows)
        self._run(_INSERT_TAG, new_rows)

    def _stored_tags(self, game_ids: list[str]) -> dict[str, set[str]]:
        stored: dict[str, set[str]] = {id: set() for id in game_ids}
        if game_ids:
            for game_id, tag in self._connection.execute(_FIND_TAGS, {"wanted": game_ids}):
                stored[game_id].add(tag)
        return stored

    def _flush_results(
        self, added: list[StoredGame], changed: list[tuple[StoredGame, StoredGame]]
    ) -> None:
        """Update the `results` table for the games that are or were finished."""
        stored = {}
        if were_finished := [old.id for old, _ in changed if old.finished_at]:
            found = self._connection.execute(_FIND_RESULTS, {"wanted": were_finished})
            stored = {(row.game_id, row.seat): row._asdict() for row in found}
        finished = [game for game in (*added, *(new for _, new in changed)) if game.finished_at]
        results = {
            (game.id, row["seat"]): row for game in finished for row in derived.result_rows(game)
        }
        outdated = [place for place, row in stored.items() if results.get(place) != row]
        self._run(_DELETE_RESULT, [{"game": id, "place": seat} for id, seat in outdated])
        self._run(_INSERT_RESULT, [row for at, row in results.items() if stored.get(at) != row])

    def _run(self, statement: Executable, parameters: list[dict[str, Any]]) -> None:
        if parameters:
            self._connection.execute(statement, parameters)

    def _load(self, game_ids: Collection[str]) -> None:
        if missing := [id for id in game_ids if id not in self._games]:
            for row in self._connection.execute(GAMES_BY_ID, {"wanted": missing}).all():
                self._read[row.id] = self._games[row.id] = rows.game_from_row(row)


def _seating(game: StoredGame) -> tuple[object, ...]:
    """Return a value that differs whenever the game's names, ids or person numbers do."""
    return game.position.setup.players, game.stored_player_ids, game.stored_numbers
