"""Stored games: one function for each action. The API and the pages both come through here."""

from onedie.games.access import issue_keys, own_keys, replace_keys, revoke_keys
from onedie.games.creation import create, rematch
from onedie.games.management import Update, delete, update
from onedie.games.mending import correct, rewrite, undo, undo_as_claimed, undo_latest
from onedie.games.queries import game_at, get, history, log_of, newest_after, of_series, series
from onedie.games.seats import add_player, hand_over
from onedie.games.service import GameService
from onedie.games.turns import end, guess, roll
from onedie.games.writes import WriteRequest

__all__ = [
    "GameService",
    "Update",
    "WriteRequest",
    "add_player",
    "correct",
    "create",
    "delete",
    "end",
    "game_at",
    "get",
    "guess",
    "hand_over",
    "history",
    "issue_keys",
    "log_of",
    "newest_after",
    "of_series",
    "own_keys",
    "rematch",
    "replace_keys",
    "revoke_keys",
    "rewrite",
    "roll",
    "series",
    "undo",
    "undo_as_claimed",
    "undo_latest",
    "update",
]
