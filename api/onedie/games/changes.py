"""Builds Changes, and applies one to a game to get its next version."""

from collections.abc import Sequence

from onedie.rules import Position, Throw
from onedie.storage import Change, HistoryEntry, StoredGame
from onedie.storage.records import Action, PastEdit

# How many edits in a row Undo can take back.
MAX_PAST_EDITS = 10


def splice(
    action: Action, position: Position, start: int, stop: int, added: Sequence[Throw]
) -> Change:
    """Return a Change that replaces `throws[start:stop]` with `added`.

    Unless it is a roll, it also drops any announced guess.
    """
    return Change(
        action,
        start,
        position.throws[start:stop] or None,
        tuple(added) or None,
        dropped_guess=None if action == "roll" else position.announced,
    )


def apply(game: StoredGame, entry: HistoryEntry) -> StoredGame:
    """Return the game as it is after this history entry."""
    change = entry.change
    position = advance(game.position, change)
    return game._replace(
        version=entry.version,
        updated_at=entry.at,
        position=position,
        metadata=game.metadata if change.metadata is None else change.metadata,
        rematch_id=game.rematch_id if change.rematch_id is None else change.rematch_id or None,
        rewrites=game.rewrites + (change.action == "rewrite"),
        edits=_edits_after(game.edits, change, len(position.throws)),
        finished_at=None if position.numbers_left else game.finished_at or entry.at,
        ended_by=game.ended_by if change.ended is None else entry.author if change.ended else None,
        stored_player_ids=game.stored_player_ids
        if change.player_ids is None
        else ids_to_store(change.player_ids),
        stored_numbers=change.numbers or game.stored_numbers,
        computer_seats=(
            game.computer_seats if change.computer_seats is None else change.computer_seats
        ),
    )


def ids_to_store(player_ids: Sequence[str | None]) -> tuple[str | None, ...]:
    """Return the ids as a game stores them, which is an empty tuple if no seat has one."""
    return tuple(player_ids) if any(player_ids) else ()


def _edits_after(edits: tuple[PastEdit, ...], change: Change, length: int) -> tuple[PastEdit, ...]:
    """Return the edits that Undo can take back after a change that leaves `length` throws."""
    if change.reverts:
        return edits[:-1]
    if change.action in ("correct", "rewrite") and change.added != change.removed:
        added = len(change.added or ())
        edit = PastEdit(
            change.start or 0, change.removed or (), added, length, bool(change.inserts)
        )
        return (*edits, edit)[-MAX_PAST_EDITS:]
    # If an undo has left fewer throws than the last edit did, no edit can be taken back any more.
    return () if edits and edits[-1].length > length else edits


def advance(position: Position, change: Change) -> Position:
    """Return the position after `change`. A change that has a set-up starts a new game."""
    if change.setup:
        position = Position(change.setup)
    setup = position.setup
    throws = position.throws
    announced = position.announced
    if change.players or change.targets:
        setup = setup._replace(
            players=change.players or setup.players, targets=change.targets or setup.targets
        )
    if change.start is not None:
        stop = change.start + len(change.removed or ())
        throws = throws[: change.start] + (change.added or ()) + throws[stop:]
    if change.start is not None or change.dropped_guess:
        announced = None
    is_ended = position.is_ended if change.ended is None else change.ended
    return Position(setup, throws, change.guess or announced, is_ended)
