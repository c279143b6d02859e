"""Decides who may still change a finished game.

The phone mirrors these rules in static/game/claims.js and static/sync/session.js.
"""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from onedie.errors import Forbidden
from onedie.games.access.callers import Caller
from onedie.storage import StoredGame, StoredGroup

# How long a seat may undo its own finishing roll.
UNDO_GRACE = timedelta(minutes=2)

# A function that looks up a group by its id, and returns None if there is none.
FindGroup = Callable[[str], StoredGroup | None]


def require_not_final(
    game: StoredGame, caller: Caller, find_group: FindGroup, *, undoes_roll: bool = False
) -> None:
    """Raise Forbidden if the game is finished and the caller may no longer edit it.

    The group's and the app's keys can always edit it, and a host key can until the group is closed.
    A seat key can only undo a roll, within UNDO_GRACE of the finish and before any rematch.
    """
    if game.finished_at is None:
        return
    require_not_closed(game, caller, find_group, "change a finished game")
    is_recent = not game.rematch_id and datetime.now(UTC) - game.finished_at <= UNDO_GRACE
    if caller.seat is not None and not (undoes_roll and is_recent):
        raise Forbidden(
            "This game is finished, so only a host can change it. A seat key can undo its own "
            "finishing roll for two minutes, and until there is a rematch.",
            cause="final_for_seats",
        )


def require_not_closed(
    game: StoredGame, caller: Caller, find_group: FindGroup, action: str
) -> None:
    """Raise Forbidden if the game's group is closed, unless the key is the group's or an app's."""
    group = game.group_id and caller.key_set and find_group(game.group_id)
    if group and not group.is_open:
        raise Forbidden(
            f"This game's group is closed, so only the group's key or its app's can {action}.",
            cause="final_in_group",
        )
