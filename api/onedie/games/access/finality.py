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
            "finishing roll within two minutes, if there is no rematch yet.",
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
    return is_shut_out(game, caller) and (game.position.next is None or is_time_up(game))


def is_time_up(game: StoredGame) -> bool:
    """Return whether the game's group has been closed for an hour or more."""
    deadline = play_ends_at(game)
    return deadline is not None and datetime.now(UTC) >= deadline


def _was_made_before_finish(game: StoredGame, made_at: datetime | None) -> bool:
    """Return whether both the group's closing and `made_at` came before the game's finish."""
    closed_at, finished_at = game.group_closed_at, game.finished_at
    return bool(closed_at and finished_at and made_at and max(closed_at, made_at) < finished_at)


def require_group_allows(
    game: StoredGame, caller: Caller, kind: WriteKind, made_at: datetime | None = None
) -> None:
    """Raise Forbidden if the game's group is closed, and that rules out this caller's write.

    The group's and the app's keys are never refused here. `made_at` is when the player made the
    write, if it has waited on a phone.
    """
    if kind == "access" or not is_shut_out(game, caller):
        return
    # An offline table may tap a wrong last roll, undo it, and tap the right one. The wrong roll
    # arrives first and finishes the game, so the taps that waited behind it must still be taken.
    if kind == "play" and _was_made_before_finish(game, made_at) and not is_time_up(game):
        return
    if kind == "other" or is_final_in_group(game, caller):
        raise Forbidden(
            "This game's group is closed. For one hour after the closing, a host or a seat key can "
            "finish a game that is in progress. Any other change needs the group's key or the "
            "app key, which can also open the group again.",
            cause="final_in_group",
        )
