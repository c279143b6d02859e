"""Decides who may still change a game that is finished, or whose group is closed.

The phone mirrors these rules in static/game/claims.js and static/sync/session.js.
"""

from datetime import UTC, datetime, timedelta
from typing import Literal

from onedie.errors import Forbidden
from onedie.games.access.callers import Caller
from onedie.storage import StoredGame

# How long a seat may undo its own finishing roll.
UNDO_GRACE = timedelta(minutes=2)
# How long after a group is closed its tables may play out their games.
CLOSING_GRACE = timedelta(hours=1)

# What a write is for, which decides whether a closed group allows it.
# - "play" is part of playing the game out, such as a roll, a correction or a stop.
# - "access" changes only keys or phones, and nothing on the sheet.
# - "other" is the rest, such as renaming a player or deleting the game.
WriteKind = Literal["play", "access", "other"]


def require_not_final(game: StoredGame, caller: Caller, *, undoes_roll: bool = False) -> None:
    """Raise Forbidden if the game is finished and the caller has a seat key.

    A seat key can still undo a roll, within UNDO_GRACE of the finish and before any rematch.
    """
    if game.finished_at is None or caller.seat is None:
        return
    is_recent = not game.rematch_id and datetime.now(UTC) - game.finished_at <= UNDO_GRACE
    if not (undoes_roll and is_recent):
        raise Forbidden(
            "This game is finished, so only a host can change it. A seat key can undo its own "
            "finishing roll for two minutes, and until there is a rematch.",
            cause="final_for_seats",
        )


def is_shut_out(game: StoredGame, caller: Caller) -> bool:
    """Return whether the game's group is closed, and the caller has only a host or a seat key."""
    return game.group_closed_at is not None and caller.key_set is not None


def play_ends_at(game: StoredGame) -> datetime | None:
    """Return when the time to play this game out ends, or None unless its group is closed."""
    return game.group_closed_at and game.group_closed_at + CLOSING_GRACE


def is_final_in_group(game: StoredGame, caller: Caller) -> bool:
    """Return whether the caller is shut out, and either the game or the time to play it is over."""
    deadline = play_ends_at(game)
    if deadline is None or not is_shut_out(game, caller):
        return False
    return game.position.next is None or datetime.now(UTC) >= deadline


def require_group_allows(game: StoredGame, caller: Caller, kind: WriteKind) -> None:
    """Raise Forbidden if the game's group is closed, and that rules out this caller's write.

    The group's and the app's keys are never refused here.
    """
    if kind == "access" or not is_shut_out(game, caller):
        return
    if kind == "other" or is_final_in_group(game, caller):
        raise Forbidden(
            "This game's group is closed. A host or a seat key can only play out a game that is "
            "in progress, for one hour after the closing. The group's key or its app's can still "
            "change the game, or open the group again.",
            cause="final_in_group",
        )
