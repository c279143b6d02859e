"""Hides a game's metadata and player ids from everyone but its host, its group and its app."""

from typing import NewType

from onedie.games.access.callers import Credentials, find_caller
from onedie.storage import HistoryEntry, StoredGame

# A game from which anything that its reader may not see has been removed. The serializers of a game
# and of its summary take only this type, so mypy catches one that has not been redacted.
RedactedGame = NewType("RedactedGame", StoredGame)


def sees_private(credentials: Credentials, game: StoredGame) -> bool:
    """Return whether this key may read the game's metadata, player ids and former names."""
    caller = find_caller(game, credentials)
    return caller is not None and caller.seat is None


def redact_for(credentials: Credentials, game: StoredGame) -> RedactedGame:
    """Return the game without its metadata and player ids, unless this key may read them."""
    if sees_private(credentials, game):
        return RedactedGame(game)
    hidden = game._replace(
        metadata={}, stored_player_ids=(), has_hidden_metadata=bool(game.metadata)
    )
    return RedactedGame(hidden)


def public_entry(entry: HistoryEntry) -> HistoryEntry:
    """Return the history entry without its names, ids and metadata, which are private."""
    change = entry.change
    setup = change.setup and change.setup._replace(players=())
    hidden = change._replace(setup=setup, players=None, player_ids=None, metadata=None)
    return entry._replace(change=hidden)
