"""One transaction shared by all the writes that were waiting.

It reads what they want up front, lets each decide in turn against what the earlier ones left,
and then writes the outcome, so that the number of statements does not grow with the batch.
"""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import BindParameter, Connection, bindparam, delete, insert, select, update

from onedie.storage import rows
from onedie.storage.records import Creation, LogEntry, StoredGame
from onedie.storage.tables import CREATIONS, GAMES, WRITES

_WANTED: BindParameter[list[str]] = bindparam("wanted", expanding=True)
# Locking in order of id keeps two servers from deadlocking.
_LOCK_GAMES = select(GAMES).where(GAMES.c.id.in_(_WANTED)).order_by(GAMES.c.id).with_for_update()
_FIND_ENTRIES = select(WRITES).where(WRITES.c.receipt.in_(_WANTED))
_FIND_CREATIONS = select(CREATIONS).where(CREATIONS.c.key_hash.in_(_WANTED))
_INSERT_GAME = insert(GAMES)
_UPDATE_GAME = update(GAMES).where(GAMES.c.id == bindparam("game_id"))
_DELETE_GAMES = delete(GAMES).where(GAMES.c.id.in_(_WANTED))
_INSERT_ENTRY = insert(WRITES)
_INSERT_CREATION = insert(CREATIONS)
_DELETE_CREATION = delete(CREATIONS).where(
    CREATIONS.c.key_hash == bindparam("hash"), CREATIONS.c.game_id == bindparam("game")
)


class Prefetch(NamedTuple):
    """What a write will look up in its batch."""

    game_id: str | None = None
    receipt: str | None = None
    creation: str | None = None


class Batch:
    """What a write can read and save. Nothing is stored until the whole batch commits."""

    def __init__(self, connection: Connection, prefetch: Sequence[Prefetch]) -> None:
        self._connection = connection
        self._games: dict[str, StoredGame] = {}
        self._receipts: dict[str | None, LogEntry] = {}
        self._creations: dict[str | None, Creation] = {}
        self._added: set[str] = set()
        self._entries: list[LogEntry] = []
        self._deleted: set[str] = set()
        self._new_creations: list[Creation] = []
        self._expired: list[Creation] = []

        game_ids = list({each.game_id for each in prefetch if each.game_id})
        receipts = [each.receipt for each in prefetch if each.receipt]
        creations = [each.creation for each in prefetch if each.creation]
        if game_ids:
            found = connection.execute(_LOCK_GAMES, {"wanted": game_ids}).all()
            self._games = {row.id: rows.game_from_row(row) for row in found}
        # Only once the games are locked are their receipts certain to be complete.
        if receipts:
            found = connection.execute(_FIND_ENTRIES, {"wanted": receipts}).all()
            self._receipts = {row.receipt: rows.entry_from_row(row) for row in found}
        if creations:
            found = connection.execute(_FIND_CREATIONS, {"wanted": creations}).all()
            self._creations = {row.key_hash: Creation(**row._mapping) for row in found}

    def game(self, game_id: str) -> StoredGame | None:
        return None if game_id in self._deleted else self._games.get(game_id)

    def entry_for(self, receipt: str | None) -> LogEntry | None:
        return self._receipts.get(receipt)

    def creation_for(self, key_hash: str | None) -> Creation | None:
        return self._creations.get(key_hash)

    def save(self, game: StoredGame, entry: LogEntry) -> None:
        if game.id not in self._games:
            self._added.add(game.id)
        self._games[game.id] = game
        self._entries.append(entry)
        if entry.receipt:
            self._receipts[entry.receipt] = entry

    def save_creation(self, creation: Creation) -> None:
        if expired := self._creations.get(creation.key_hash):
            self._expired.append(expired)
        self._creations[creation.key_hash] = creation
        self._new_creations.append(creation)

    def delete(self, game_id: str) -> None:
        self._deleted.add(game_id)

    def flush(self) -> None:
        changed = {entry.game_id for entry in self._entries} - self._added
        for statement, parameters in (
            (_INSERT_GAME, [rows.new_game_row(self._games[id]) for id in self._added]),
            (
                _UPDATE_GAME,
                [{"game_id": id, **rows.changing_columns(self._games[id])} for id in changed],
            ),
            (_INSERT_ENTRY, [rows.entry_row(entry) for entry in self._entries]),
            (_DELETE_CREATION, [{"hash": c.key_hash, "game": c.game_id} for c in self._expired]),
            (_INSERT_CREATION, [creation._asdict() for creation in self._new_creations]),
        ):
            if parameters:
                self._connection.execute(statement, parameters)
        if self._deleted:
            self._connection.execute(_DELETE_GAMES, {"wanted": list(self._deleted)})
