"""Undoes, corrects and rewrites a game's rolls."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from onedie.errors import (
    CorrectionMovesTurns,
    Forbidden,
    GameFinished,
    InvalidRequest,
    LimitReached,
    NothingToUndo,
    RollNotFound,
    RollsAreFinal,
)
from onedie.games.access.callers import Caller
from onedie.games.access.finality import require_not_final
from onedie.games.changes import splice
from onedie.games.service import GameService
from onedie.games.writes import WriteRequest, Written, write
from onedie.rules import Position, Roll, Throw
from onedie.rules.terms import Guess
from onedie.rules.validation import check_rolls, why_no_guess
from onedie.storage import Change, StoredGame
from onedie.storage.records import Action

MAX_REWRITES = 100

UndoKind = Literal["undo_roll", "undo_guess", "undo_edit", "undo_end"]


async def undo(
    games: GameService,
    call: WriteRequest,
    *,
    with_edits: bool = False,
    kind: UndoKind | None = None,
    index: int | None = None,
) -> Written:
    """Undo one thing, which is the first of these that applies.

    1. The game's early ending.
    2. An announced guess.
    3. With `with_edits`, an edit that was made after the last roll.
    4. The last roll by a person, together with the computer's rolls after it.

    A phone passes `kind` and `index` to say what it expects to undo, and gets NothingToUndo if that
    is not so. Also raises what `decide_undo` and `require_not_final` do.
    """

    def decide(game: StoredGame, caller: Caller) -> Change:
        change = decide_undo(game, caller, with_edits=with_edits)
        is_elsewhere = None not in (index, change.start) and index != change.start
        if kind not in (None, kind_of_undo(change)) or is_elsewhere:
            raise NothingToUndo(
                "The game's last change is not the one that this request names, so nothing was "
                "undone. Read the game again.",
                cause="other_undo",
            )
        return change

    def check(game: StoredGame, caller: Caller) -> None:
        undoes_roll = not (with_edits and is_last_change_an_edit(game))
        require_not_final(game, caller, undoes_roll=undoes_roll)

    return await write(games, call, {"action": "undo"}, decide, check)


def is_last_change_an_edit(game: StoredGame) -> bool:
    """Return whether the game has been edited since its last roll."""
    return bool(game.edits) and game.edits[-1].length == len(game.position.throws)


def decide_undo(game: StoredGame, caller: Caller, *, with_edits: bool) -> Change:
    """Return the Change that undoes one thing, in the order that `undo` lists.

    Raises NothingToUndo if there is nothing to take back, and Forbidden if a seat key would undo
    someone else's action. Raises RollsAreFinal for a roll or a guess if only the server rolls, and
    GameFinished if the game was ended and has a rematch.
    """
    position = game.position
    if position.is_ended:
        return _undo_ending(game, caller)
    require_editable(game)
    if position.announced and (upcoming := position.next):
        caller.require_owner(upcoming.seat)
        return Change("undo", dropped_guess=position.announced)
    if with_edits and is_last_change_an_edit(game):
        return _undo_edit(game, caller)
    if not position.throws:
        raise NothingToUndo("The game has no roll or announced guess to take back.")
    start = len(position.throws) - 1
    while position.throws[start].source == "computer":
        start -= 1
    require_owner_of(position, start, caller)
    kinds = position.kinds
    while start and kinds[start - 1] == "tie" and position.throws[start - 1].source == "server":
        start -= 1
    return splice("undo", position, start, len(position.throws), ())


def _undo_ending(game: StoredGame, caller: Caller) -> Change:
    if not caller.owns(None, game.ended_by):
        raise Forbidden("Only a host, or the seat that ended the game, can undo the ending.")
    if game.rematch_id:
        raise GameFinished(
            "This game was ended and has a rematch, so it stays ended. Play the rematch."
        )
    return Change("undo", ended=False)


def kind_of_undo(change: Change) -> UndoKind:
    """Return which kind of undo a Change from `decide_undo` is, such as "undo_roll"."""
    if change.ended is not None:
        return "undo_end"
    if change.reverts:
        return "undo_edit"
    return "undo_roll" if change.removed else "undo_guess"


def _undo_edit(game: StoredGame, caller: Caller) -> Change:
    position = game.position
    edit = game.edits[-1]
    stop = edit.start + edit.added
    is_correction = edit.added == len(edit.removed)
    if is_correction:
        for index in range(edit.start, stop):
            require_owner_of(position, index, caller)
    else:
        caller.require_host("rewrite the rolls")
    action: Action = "correct" if is_correction else "rewrite"
    return splice(action, position, edit.start, stop, edit.removed)._replace(reverts=True)


async def correct(
    games: GameService,
    call: WriteRequest,
    index: int,
    value: int | None = None,
    guess: Guess | None = None,
) -> Written:
    """Correct the value or the guess of the throw at `index`, or both, and store that.

    Raises InvalidRequest if neither is given, and what `decide_correction` and `require_not_final`
    raise.
    """
    if value is None and guess is None:
        raise InvalidRequest.at("", "Give the right value, the right guess, or both.")
    request = {"action": "correct", "index": index, "value": value, "guess": guess}
    decide = partial(decide_correction, index=index, value=value, guess=guess)
    return await write(games, call, request, decide, require_not_final)


def decide_correction(
    game: StoredGame,
    caller: Caller,
    index: int,
    value: int | None = None,
    guess: Guess | None = None,
) -> Change:
    """Return the Change that corrects the throw at `index`.

    A new guess is set on every throw of that turn, including its ties.

    Raises what `require_editable`, `require_owner_of` and `corrected` do. Raises
    CorrectionMovesTurns if it would add or remove a tie before the last throw.
    """
    require_editable(game)
    position = game.position
    require_owner_of(position, index, caller)
    edited = corrected(position, index, value, guess)
    if edited.kinds[:-1] != position.kinds[:-1]:
        raise CorrectionMovesTurns(
            "This would make or unmake a tie, and so move later rolls to other turns. Rewrite "
            "the whole list instead, with PUT on the game's rolls."
        )
    turn = _turn_around(position, index) if guess else range(index, index + 1)
    added = edited.throws[turn.start : turn.stop]
    return splice("correct", position, turn.start, turn.stop, added)


def corrected(position: Position, index: int, value: int | None, guess: Guess | None) -> Position:
    """Return the position with a new value or guess for the throw at `index`.

    A new guess is set on every throw of that turn. Raises InvalidRequest if a guess is given for a
    throw that takes none.
    """
    throws = list(position.throws)
    if value and value != throws[index].value:
        throws[index] = throws[index]._replace(value=value, source="client")
    if guess:
        if throws[index].guess is None:
            raise InvalidRequest.at("/guess", why_no_guess(Position(position.setup)))
        for other in _turn_around(position, index):
            throws[other] = throws[other]._replace(guess=guess)
    return Position(position.setup, tuple(throws))


def _turn_around(position: Position, index: int) -> range:
    """Return the indexes of all the throws in this throw's turn: its ties and its final throw."""
    kinds = position.kinds
    first = last = index
    while first and kinds[first - 1] == "tie":
        first -= 1
    while kinds[last] == "tie" and last + 1 < len(kinds):
        last += 1
    return range(first, last + 1)


async def rewrite(games: GameService, call: WriteRequest, rolls: Sequence[int | Roll]) -> Written:
    """Replace all the throws with `rolls`. Raises as `decide_rewrite` does."""
    given = [(r, None) if isinstance(r, int) else (r.value, r.guess) for r in rolls]
    request = {"action": "rewrite", "rolls": given}
    decide = partial(decide_rewrite, rolls=rolls)
    return await write(games, call, request, decide, require_not_final)


def decide_rewrite(game: StoredGame, caller: Caller, rolls: Sequence[int | Roll]) -> Change:
    """Return the Change that replaces all the throws with `rolls`.

    A throw whose index, value and seat are unchanged keeps its source and author. Raises what
    `require_rewritable` does, and InvalidRequest if the rolls break the rules.
    """
    require_rewritable(game, caller)
    old = game.position
    new = Position(old.setup, check_rolls(old.setup, rolls))
    throws = [throw._replace(author=caller.author) for throw in new.throws]
    for index, (was, now) in enumerate(zip(old.throws, new.throws, strict=False)):
        if was.value == now.value and old.steps[index].seat == new.steps[index].seat:
            throws[index] = was._replace(guess=now.guess)
    return rewrite_change(old, throws)


def rewrite_change(position: Position, throws: Sequence[Throw]) -> Change:
    """Return the Change that gives the game these throws. It covers only the part that differs."""
    old = position.throws
    start = _common_prefix_length(old, throws)
    end = _common_prefix_length(old[start:][::-1], throws[start:][::-1])
    return splice("rewrite", position, start, len(old) - end, throws[start : len(throws) - end])


def require_rewritable(game: StoredGame, caller: Caller) -> None:
    """Raise unless the caller is a host, the game is editable, and it has rewrites left."""
    caller.require_host("rewrite the rolls")
    require_editable(game)
    if game.rewrites >= MAX_REWRITES:
        raise LimitReached(
            f"A game's rolls can be replaced at most {MAX_REWRITES} times. "
            "Correct or undo single rolls instead."
        )


def require_editable(game: StoredGame) -> None:
    """Raise GameFinished if the game was ended early, or RollsAreFinal if only the server rolls."""
    require_not_ended(game.position)
    if game.dice == "server":
        raise RollsAreFinal(
            'With dice "server", rolls, guesses and targets are final. Create a game with dice '
            '"either" to allow editing.'
        )


def require_not_ended(position: Position) -> None:
    """Raise GameFinished if the game was ended early. A game that was played to the end passes."""
    if position.is_ended:
        raise GameFinished("This game has been ended. Undo the ending, or ask for a rematch.")


def require_owner_of(position: Position, index: int, caller: Caller) -> None:
    """Raise RollNotFound or Forbidden unless the caller may edit the throw at `index`."""
    if not 0 <= index < len(position.throws):
        count = len(position.throws)
        known = f"the indexes are 0 to {count - 1}" if count else "there are none yet"
        raise RollNotFound(f"No roll has this index; {known}.")
    caller.require_owner(position.steps[index].seat, position.throws[index].author)


def _common_prefix_length(old: Sequence[Throw], new: Sequence[Throw]) -> int:
    for count, (was, now) in enumerate(zip(old, new, strict=False)):
        if (was.value, was.guess, was.source) != (now.value, now.guess, now.source):
            return count
    return min(len(old), len(new))
