"""Stored games: one function for each action. The API and the pages both come through here."""

from onedie.games.creation import create, rematch
from onedie.games.management import delete, seat_keys, update
from onedie.games.mending import correct, rewrite, undo, undo_latest
from onedie.games.queries import (
    game_at,
    get,
    history,
    log_of,
    newest_after,
    of_app,
    of_series,
    series,
)
from onedie.games.turns import guess, roll
from onedie.games.writes import GameService, WriteRequest

__all__ = [
    "GameService",
    "WriteRequest",
    "correct",
    "create",
    "delete",
    "game_at",
    "get",
    "guess",
    "history",
    "log_of",
    "newest_after",
    "of_app",
    "of_series",
    "rematch",
    "rewrite",
    "roll",
    "seat_keys",
    "series",
    "undo",
    "undo_latest",
    "update",
]
