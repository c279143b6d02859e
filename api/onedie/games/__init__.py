"""Stored games: one function for each action. The API and the pages both come through here."""

from onedie.games.creating import create, rematch
from onedie.games.managing import delete, seat_keys, update
from onedie.games.mending import correct, rewrite, undo
from onedie.games.reading import get, history, of_app, of_series, series, writes_since
from onedie.games.rolling import guess, roll
from onedie.games.writing import Call, Games

__all__ = [
    "Call",
    "Games",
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
