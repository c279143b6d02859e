"""Who may see a game's metadata and player ids: a host's key, its group's and its app's."""

from typing import NewType

from onedie.games.access.callers import Credentials, find_caller
from onedie.storage import HistoryEntry, StoredGame

# A game without whatever its reader may not see. Whatever puts ids or metadata in a reply takes
# only this type.
RedactedGame = NewType("RedactedGame", StoredGame)


def sees_private(credentials: Credentials, game: StoredGame) -> bool:
    """Whether this key may read the game's metadata, player ids and former names."""
    caller = find_caller(game, credentials)
    return caller is not None and caller.seat is None


def redact_for(credentials: Credentials, game: StoredGame) -> RedactedGame:
    """The game as the holder of this key may see it."""
    if sees_private(credentials, game):
        return RedactedGame(game)
    return RedactedGame(game._replace(metadata={}, stored_player_ids=()))


def public_entry(entry: HistoryEntry) -> HistoryEntry:
    """The entry with no names, ids or metadata, since those in a history may have been removed."""
    change = entry.change
    setup = change.setup and change.setup._replace(players=())
    hidden = change._replace(setup=setup, players=None, player_ids=None, metadata=None)
    return entry._replace(change=hidden)
