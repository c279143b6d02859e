"""The actions on stored games, with one function for each. The API and the pages both use these.

Glossary:

- edit: A correction, which changes one throw and moves no turns, or a rewrite, which may. The
  pages' insertions and removals are rewrites.
- computer: The server as a player. A seat is handed over to it, or back.
- final: No longer editable. A finished game is final for a seat key, and rolls are final if only
  the server rolls. In a closed group, a game is final for host and seat keys once it is over, or an
  hour after the closing.
- source, author: A throw's source is whose die it was: the client's, the server's or the
  computer's. Its author is whose key logged it.
- pass, cursor: A stream of many games reads the changed games in order of their last change, again
  and again. Each such reading is a pass, and a cursor is a place in one.
- unselected: A changed game of the stream's app or group that does not match its filters.
- key set: A host key and the seat keys that are derived from it. A series can have several, until
  they are revoked.
- Credentials, Caller: Credentials say what a request's key is. A Caller is who that key is in one
  game: a seat, the host or the app.
"""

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
