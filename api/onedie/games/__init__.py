"""Stored games: one function for each action. The API and the pages both come through here."""

from onedie.games.creation import create, rematch
from onedie.games.management import delete, seat_keys, update
from onedie.games.mending import correct, rewrite, undo
from onedie.games.queries import get, history, of_app, of_series, series, writes_since
from onedie.games.turns import guess, roll
from onedie.games.writes import GameService, WriteRequest

__all__ = [
    "GameService",
    "WriteRequest",
    "correct",
    "create",
    "delete",
    "get",
    "guess",
    "history",
    "of_app",
    "of_series",
    "rematch",
    "rewrite",
    "roll",
    "seat_keys",
    "series",
    "undo",
    "update",
    "writes_since",
]
