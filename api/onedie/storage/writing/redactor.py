"""Reads and overwrites the history entries that hold personal data: names, ids or metadata."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import Connection, Text, bindparam, cast, or_, select, update

from onedie.storage.records import Change, HistoryEntry
from onedie.storage.schema import rows
from onedie.storage.schema.tables import WRITES

_FIELDS = ("players", "player_ids", "metadata", "numbers")
# Search the JSON as text, since PostgreSQL cannot look inside JSON that contains a NUL.
HAS_PERSONAL_DATA = or_(*(cast(WRITES.c.change, Text).contains(f'"{field}"') for field in _FIELDS))
_FIND = select(WRITES).where(
    WRITES.c.game_id.in_(bindparam("wanted", expanding=True)), HAS_PERSONAL_DATA
)
_UPDATE = update(WRITES).where(
    WRITES.c.game_id == bindparam("game"), WRITES.c.version == bindparam("number")
)


class HistoryRedactor:
    """One batch's view of the entries with personal data. Nothing is stored before `flush`."""

    def __init__(self, connection: Connection, new_entries: list[HistoryEntry]) -> None:
        self._connection = connection
        # The batch's list of new entries, which are not in the database yet.
        self._new = new_entries
        # The batch's new history entries, by game id. It is filled lazily, and `_new_sorted` is how
        # many entries it has taken in so far.
        self._new_by_game: dict[str, list[HistoryEntry]] = defaultdict(list)
        self._new_sorted = 0
        self._stored: dict[str, list[HistoryEntry]] = {}
        self._erased: dict[tuple[str, int], Change] = {}

    @property
    def erased_games(self) -> set[str]:
        return {game_id for game_id, _ in self._erased}

    def load(self, game_ids: Collection[str]) -> None:
        """Read these games' entries in one statement, so that `entries` need not query for each."""
        if missing := [id for id in game_ids if id not in self._stored]:
            self._stored.update({id: [] for id in missing})
            found = self._connection.execute(_FIND.order_by(WRITES.c.version), {"wanted": missing})
            for entry in map(rows.entry_from_row, found):
                self._stored[entry.game_id].append(entry)

    def entries(self, game_id: str) -> list[HistoryEntry]:
        """Return the game's stored history entries that contain personal data, oldest first.

        They are followed by all the entries that this batch has added to the game.
        """
        self.load([game_id])
        for entry in self._new[self._new_sorted :]:
            self._new_by_game[entry.game_id].append(entry)
        self._new_sorted = len(self._new)
        return [
            entry._replace(change=self._erased.get((game_id, entry.version), entry.change))
            for entry in (*self._stored[game_id], *self._new_by_game[game_id])
        ]

    def overwrite(self, game_id: str, changes: Sequence[Change]) -> None:
        """Replace the Change in each history entry that `entries(game_id)` returns.

        `changes` must have one Change for each of those entries, in the same order.
        """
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
