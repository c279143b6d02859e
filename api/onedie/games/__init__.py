"""The actions on stored games, with one function for each. The API and the pages both use these."""

from onedie.games.access.key_sets import issue_keys, own_caller, own_keys, replace_keys, revoke_keys
from onedie.games.people.phones import release_seats, take_seat
from onedie.games.people.reseating import Update
from onedie.games.people.seats import add_player, hand_over
from onedie.games.people.series import latest_id, ledger, players_standing, standing
from onedie.games.people.updating import update
from onedie.games.play.creation import create
from onedie.games.play.deleting import delete
from onedie.games.play.edits import correct, rewrite, undo
from onedie.games.play.insertions import save_edit
from onedie.games.play.rematches import Rematch, rematch
from onedie.games.play.turns import end, guess, roll
from onedie.games.queries import game_at, get, history, history_between, of_series
from onedie.games.service import GameService
from onedie.games.writes import WriteRequest

__all__ = [
    "GameService",
    "Rematch",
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
    "history_between",
    "issue_keys",
    "latest_id",
    "ledger",
    "of_series",
    "own_caller",
    "own_keys",
    "players_standing",
    "release_seats",
    "rematch",
    "replace_keys",
    "revoke_keys",
    "rewrite",
    "roll",
    "save_edit",
    "standing",
    "take_seat",
    "undo",
    "update",
]
