"""Builds Changes, and applies one to a game to get its next version."""

from collections.abc import Sequence
from typing import Any

from onedie.rules import Position, Throw
from onedie.storage import Change, HistoryEntry, StoredGame
from onedie.storage.records import Action, PastEdit

# How many edits in a row Undo can take back.
MAX_PAST_EDITS = 10


def splice(
    action: Action, position: Position, start: int, stop: int, added: Sequence[Throw]
) -> Change:
    """Return a Change that replaces `throws[start:stop]` with `added`.

    Applying it clears any announced guess. A roll uses that guess up, and any other action records
    it in `dropped_guess`.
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
    finished_at = None
    if not position.numbers_left:
        finished_at = game.finished_at or entry.at
    fields: dict[str, Any] = {
        "version": entry.version,
        "updated_at": entry.at,
        "position": position,
        "edits": _edits_after(game.edits, change, len(position.throws)),
        "finished_at": finished_at,
    }
    if change.action == "rewrite":
        fields["rewrites"] = game.rewrites + 1
    if change.metadata is not None:
        fields["metadata"] = change.metadata
    if change.rematch_id is not None:
        fields["rematch_id"] = change.rematch_id or None
    if change.ended is not None:
        fields["ended_by"] = entry.author if change.ended else None
    if change.player_ids is not None:
        fields["stored_player_ids"] = ids_to_store(change.player_ids)
    if change.numbers:
        fields["stored_numbers"] = change.numbers
    if change.computer_seats is not None:
        fields["computer_seats"] = change.computer_seats
    return game._replace(**fields)


def ids_to_store(player_ids: Sequence[str | None]) -> tuple[str | None, ...]:
    """Return the ids as a game stores them, which is an empty tuple if no seat has one."""
    return tuple(player_ids) if any(player_ids) else ()


def _edits_after(edits: tuple[PastEdit, ...], change: Change, length: int) -> tuple[PastEdit, ...]:
    """Return the stack of edits that Undo can take back, updated for this change.

    `length` is the number of throws after the change.
    """
    if change.reverts:
        return edits[:-1]
    if change.action in ("correct", "rewrite") and change.added != change.removed:
        added = len(change.added or ())
        edit = PastEdit(
            change.start or 0, change.removed or (), added, length, bool(change.inserts)
        )
        return (*edits, edit)[-MAX_PAST_EDITS:]
    # If rolls from before the last edit have been undone, the edits no longer fit the game, so
    # forget them all.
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
