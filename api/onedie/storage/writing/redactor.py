"""The log entries that hold names, ids or metadata, as one batch reads and erases them."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import Connection, Text, bindparam, cast, or_, select, update

from onedie.storage.records import Change, HistoryEntry
from onedie.storage.schema import rows
from onedie.storage.schema.tables import WRITES

_FIELDS = ("players", "player_ids", "metadata", "numbers")
# As text, since PostgreSQL refuses to look inside JSON that holds a NUL.
HAS_PERSONAL_DATA = or_(*(cast(WRITES.c.change, Text).contains(f'"{field}"') for field in _FIELDS))
_FIND = select(WRITES).where(
    WRITES.c.game_id.in_(bindparam("wanted", expanding=True)), HAS_PERSONAL_DATA
)
_UPDATE = update(WRITES).where(
    WRITES.c.game_id == bindparam("game"), WRITES.c.version == bindparam("number")
)


class HistoryRedactor:
    def __init__(self, connection: Connection, new_entries: list[HistoryEntry]) -> None:
        self._connection = connection
        # The batch's own list, which it has not stored yet.
        self._new = new_entries
        # The first `_new_sorted` of them, by game.
        self._new_by_game: dict[str, list[HistoryEntry]] = defaultdict(list)
        self._new_sorted = 0
        self._stored: dict[str, list[HistoryEntry]] = {}
        self._erased: dict[tuple[str, int], Change] = {}

    @property
    def erased_games(self) -> set[str]:
        return {game_id for game_id, _ in self._erased}

    def load(self, game_ids: Collection[str]) -> None:
        """Read these games' entries in one statement."""
        if missing := [id for id in game_ids if id not in self._stored]:
            self._stored.update({id: [] for id in missing})
            found = self._connection.execute(_FIND.order_by(WRITES.c.version), {"wanted": missing})
            for entry in map(rows.entry_from_row, found):
                self._stored[entry.game_id].append(entry)

    def entries(self, game_id: str) -> list[HistoryEntry]:
        """The game's entries as the batch has left them so far, oldest first."""
        self.load([game_id])
        for entry in self._new[self._new_sorted :]:
            self._new_by_game[entry.game_id].append(entry)
        self._new_sorted = len(self._new)
        return [
            entry._replace(change=self._erased.get((game_id, entry.version), entry.change))
            for entry in (*self._stored[game_id], *self._new_by_game[game_id])
        ]

    def overwrite(self, game_id: str, changes: Sequence[Change]) -> None:
        """Put these changes in the entries that `of` gave, one for each."""
        for entry, change in zip(self.entries(game_id), changes, strict=True):
            if change != entry.change:
                self._erased[game_id, entry.version] = change

    def flush(self) -> None:
        """Store the overwritten entries. The batch's new entries must be stored first."""
        parameters = [
            {"game": game_id, "number": version, "change": rows.change_json(change)}
            for (game_id, version), change in self._erased.items()
        ]
        if parameters:
            self._connection.execute(_UPDATE, parameters)
