"""How a change turns one version of a game into the next."""

from collections.abc import Sequence

from onedie.rules import Position, Throw
from onedie.storage import Change, LogEntry, StoredGame
from onedie.storage.records import Action


def splice(
    action: Action, position: Position, start: int, stop: int, added: Sequence[Throw]
) -> Change:
    """Put `added` in the place of throws `start` to `stop`. An announced guess goes with it."""
    return Change(
        action,
        start,
        position.throws[start:stop] or None,
        tuple(added) or None,
        dropped_guess=None if action == "roll" else position.announced,
    )


def apply(game: StoredGame, entry: LogEntry) -> StoredGame:
    change = entry.change
    return game._replace(
        version=entry.version,
        updated_at=entry.at,
        position=advance(game.position, change),
        metadata=game.metadata if change.metadata is None else change.metadata,
        rematch_id=change.rematch_id or game.rematch_id,
        rewrites=game.rewrites + (change.action == "rewrite"),
    )


def advance(position: Position, change: Change) -> Position:
    """The position after `change`. A game's first change starts it afresh."""
    if change.setup:
        position = Position(change.setup)
    setup, throws, announced = position.setup, position.throws, position.announced
    if change.players or change.targets:
        setup = setup._replace(
            players=change.players or setup.players, targets=change.targets or setup.targets
        )
    if change.start is not None:
        stop = change.start + len(change.removed or ())
        throws = throws[: change.start] + (change.added or ()) + throws[stop:]
    if change.start is not None or change.dropped_guess:
        announced = None
    return Position(setup, throws, change.guess or announced)
