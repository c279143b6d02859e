"""One transaction shared by all the writes that were waiting.

It reads what they want up front, lets each decide in turn against what the earlier ones left,
and then writes the outcome, so that the number of statements does not grow with the batch.
"""

from collections.abc import Callable, Collection, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import (
    BindParameter,
    Connection,
    Executable,
    Text,
    bindparam,
    cast,
    delete,
    insert,
    or_,
    select,
    update,
)

from onedie.storage import derived, rows
from onedie.storage.groups import GroupTable
from onedie.storage.records import Change, Creation, KeySet, LogEntry, StoredGame
from onedie.storage.tables import CREATIONS, GAMES, GROUPS, RESULTS, TAGS, WRITES

_WANTED: BindParameter[list[str]] = bindparam("wanted", expanding=True)
# Locking in order of id keeps two servers from deadlocking.
_LOCK_GAMES = select(GAMES).where(GAMES.c.id.in_(_WANTED)).order_by(GAMES.c.id).with_for_update()
_FIND_SERIES = select(GAMES.c.id).where(
    GAMES.c.series_id.in_(select(GAMES.c.series_id).where(GAMES.c.id.in_(_WANTED)).correlate(None))
)
_FIND_ENTRIES = select(WRITES).where(WRITES.c.receipt.in_(_WANTED))
_FIND_CREATIONS = select(CREATIONS).where(CREATIONS.c.key_hash.in_(_WANTED))
# As text, since PostgreSQL refuses to look inside JSON that holds a NUL.
_FIND_NAMING = select(WRITES).where(
    WRITES.c.game_id == bindparam("game"),
    or_(
        *(
            cast(WRITES.c.change, Text).contains(f'"{field}"')
            for field in ("players", "player_ids", "metadata")
        )
    ),
)
_INSERT_GAME = insert(GAMES)
_UPDATE_GAME = update(GAMES).where(GAMES.c.id == bindparam("game_id"))
_DELETE_GAME = delete(GAMES).where(GAMES.c.id == bindparam("game"))
_TOUCH_GROUP = update(GROUPS).where(GROUPS.c.id == bindparam("group"))
_INSERT_ENTRY = insert(WRITES)
_UPDATE_ENTRY = update(WRITES).where(
    WRITES.c.game_id == bindparam("game"), WRITES.c.version == bindparam("number")
)
_INSERT_CREATION = insert(CREATIONS)
_DELETE_CREATION = delete(CREATIONS).where(
    CREATIONS.c.key_hash == bindparam("hash"), CREATIONS.c.game_id == bindparam("game")
)
_INSERT_TAG = insert(TAGS)
_DELETE_TAGS = delete(TAGS).where(TAGS.c.game_id == bindparam("game"))
_INSERT_RESULT = insert(RESULTS)
_DELETE_RESULTS = delete(RESULTS).where(RESULTS.c.game_id == bindparam("game"))


class Prefetch(NamedTuple):
    """What a write will look up in its batch."""

    game_id: str | None = None
    receipt: str | None = None
    creation: str | None = None
    # Whether it needs the other games of the game's series too.
    series: bool = False


class Batch:
    """What a write can read and save. Nothing is stored until the whole batch commits."""

    def __init__(self, connection: Connection, prefetch: Sequence[Prefetch]) -> None:
        self._connection = connection
        self.groups = GroupTable(connection)
        # Each game as it was read, and as the writes so far have left it.
        self._read: dict[str, StoredGame] = {}
        self._games: dict[str, StoredGame] = {}
        self._receipts: dict[str | None, LogEntry] = {}
        self._creations: dict[str | None, Creation] = {}
        self._entries: list[LogEntry] = []
        self._deleted: set[str] = set()
        self._new_creations: list[Creation] = []
        self._expired: list[Creation] = []

        game_ids = {each.game_id for each in prefetch if each.game_id}
        receipts = [each.receipt for each in prefetch if each.receipt]
        creations = [each.creation for each in prefetch if each.creation]
        if with_series := [each.game_id for each in prefetch if each.game_id and each.series]:
            game_ids |= self._ids_in_series_of(with_series)
        if game_ids:
            self._lock(game_ids)
        # Only once the games are locked are their receipts certain to be complete.
        if receipts:
            found = connection.execute(_FIND_ENTRIES, {"wanted": receipts}).all()
            self._receipts = {row.receipt: rows.entry_from_row(row) for row in found}
        if creations:
            found = connection.execute(_FIND_CREATIONS, {"wanted": creations}).all()
            self._creations = {row.key_hash: Creation(**row._mapping) for row in found}

    def game(self, game_id: str) -> StoredGame | None:
        return None if game_id in self._deleted else self._games.get(game_id)

    def series_of(self, game: StoredGame) -> list[StoredGame]:
        """Every game of its series, locked."""
        # Another server may have added a rematch while this one waited for a lock.
        while missing := self._ids_in_series_of([game.id]) - self._games.keys():
            self._lock(missing)
        known = (each for each in self._games.values() if each.id not in self._deleted)
        return [each for each in known if each.series_id == game.series_id]

    def entry_for(self, receipt: str | None) -> LogEntry | None:
        return self._receipts.get(receipt)

    def creation_for(self, key_hash: str | None) -> Creation | None:
        return self._creations.get(key_hash)

    def save(self, game: StoredGame, entry: LogEntry) -> None:
        self._games[game.id] = game
        self._entries.append(entry)
        if entry.receipt:
            self._receipts[entry.receipt] = entry

    def save_keys(self, game: StoredGame, key_sets: list[KeySet]) -> StoredGame:
        """Give every game of the series these keys. Gives `game` with them."""
        for each in self.series_of(game):
            self._games[each.id] = each._replace(key_sets=key_sets)
        return self._games[game.id]

    def save_creation(self, creation: Creation) -> None:
        if expired := self._creations.get(creation.key_hash):
            self._expired.append(expired)
        self._creations[creation.key_hash] = creation
        self._new_creations.append(creation)

    def overwrite_log(self, game_id: str, overwrite: Callable[[Change], Change]) -> None:
        """Pass each of the game's entries that has names, ids or metadata through `overwrite`."""
        self._entries = [
            entry._replace(change=overwrite(entry.change)) if entry.game_id == game_id else entry
            for entry in self._entries
        ]
        for row in self._connection.execute(_FIND_NAMING, {"game": game_id}).all():
            old = rows.change_from(row.change)
            if (new := overwrite(old)) != old:
                place = {"game": game_id, "number": row.version}
                self._connection.execute(_UPDATE_ENTRY, {**place, "change": rows.change_json(new)})

    def delete(self, game_id: str) -> None:
        self._deleted.add(game_id)

    def flush(self) -> None:
        added = [game for game in self._games.values() if game.id not in self._read]
        changed = [
            (old, new) for id, old in self._read.items() if (new := self._games[id]) is not old
        ]
        self._run(_INSERT_GAME, [rows.new_game_row(game) for game in added])
        self._run(
            _UPDATE_GAME, [{"game_id": new.id, **rows.changing_columns(new)} for _, new in changed]
        )
        rekeyed = [new for old, new in changed if new.key_sets is not old.key_sets]
        self._run(_UPDATE_GAME, [{"game_id": g.id, "key_hashes": g.key_sets} for g in rekeyed])
        self._run(_INSERT_ENTRY, [rows.entry_row(entry) for entry in self._entries])
        self._run(
            _DELETE_CREATION, [{"hash": c.key_hash, "game": c.game_id} for c in self._expired]
        )
        self._run(_INSERT_CREATION, [creation._asdict() for creation in self._new_creations])
        self._flush_derived(added, changed)
        self._run(_DELETE_GAME, [{"game": id} for id in self._deleted])
        groups = sorted({group for id in self._deleted if (group := self._games[id].group_id)})
        self._run(_TOUCH_GROUP, [{"group": id, "updated_at": datetime.now(UTC)} for id in groups])

    def _flush_derived(
        self, added: list[StoredGame], changed: list[tuple[StoredGame, StoredGame]]
    ) -> None:
        """An ordinary roll changes none of these rows, and writes none."""
        renamed = [new for old, new in changed if _naming(new) != _naming(old)]
        self._run(_DELETE_TAGS, [{"game": game.id} for game in renamed])
        self._run(_INSERT_TAG, [row for game in added + renamed for row in derived.tag_rows(game)])
        self._run(_DELETE_RESULTS, [{"game": old.id} for old, _ in changed if old.finished_at])
        finished = [game for game in (*added, *(new for _, new in changed)) if game.finished_at]
        self._run(_INSERT_RESULT, [row for game in finished for row in derived.result_rows(game)])

    def _run(self, statement: Executable, parameters: list[dict[str, Any]]) -> None:
        if parameters:
            self._connection.execute(statement, parameters)

    def _lock(self, game_ids: Collection[str]) -> None:
        for row in self._connection.execute(_LOCK_GAMES, {"wanted": list(game_ids)}).all():
            self._read[row.id] = self._games[row.id] = rows.game_from_row(row)

    def _ids_in_series_of(self, game_ids: list[str]) -> set[str]:
        return set(self._connection.scalars(_FIND_SERIES, {"wanted": game_ids}))


def _naming(game: StoredGame) -> tuple[object, ...]:
    return game.position.setup.players, game.stored_player_ids, game.metadata
