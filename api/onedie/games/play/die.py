"""Rolls the server's die, both on request and for the computer's seats."""

from onedie.errors import LimitReached
from onedie.games import changes
from onedie.games.service import Die
from onedie.odds import next_roll
from onedie.rules import Position, Throw
from onedie.rules.terms import MAX_THROWS
from onedie.storage import Author, Change, StoredGame


def roll_until_no_tie(die: Die, position: Position, blank: Throw) -> list[Throw]:
    """Roll until the throw is not a tie, and return all the throws.

    Each throw is a copy of `blank`, with the value that was rolled.
    """
    rules = position.setup.rules
    state = position.state
    throws = []
    while True:
        throws.append(blank._replace(value=die()))
        require_throws_fit(len(position.throws) + len(throws))
        step = rules.step(state, throws[-1].value, blank.guess)
        if step.kind != "tie":
            return throws
        state = step.after


def require_throws_fit(throws: int) -> None:
    if throws > MAX_THROWS:
        raise LimitReached(f"A game has at most {MAX_THROWS:,} rolls. Undo or remove ties.")


def play_computers(die: Die, position: Position, seats: tuple[int, ...], by: Author) -> Position:
    """Play turns for as long as the next seat is one of the computer's `seats`.

    Returns the new position. The computer never makes the opening roll. Raises LimitReached if the
    throws do not fit in the game.
    """
    while (upcoming := position.next) and upcoming.seat in seats and (ahead := next_roll(position)):
        throws = roll_until_no_tie(die, position, Throw(0, ahead.best_guess, "computer", by))
        position = Position(position.setup, (*position.throws, *throws))
    return position


def with_computer_turns(die: Die, game: StoredGame, change: Change, by: Author) -> Change:
    """Return `change` with the throws of any computer turns that follow it added."""
    seats = game.computer_seats if change.computer_seats is None else change.computer_seats
    if not seats:
        return change
    changed = changes.advance(game.position, change)
    played = play_computers(die, changed, seats, by)
    if played is changed:
        return change
    start = len(changed.throws) if change.start is None else change.start
    removed = game.position.throws[start:] or None
    return change._replace(start=start, removed=removed, added=played.throws[start:])
