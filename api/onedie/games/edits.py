"""A roll more, less or other, and what that does to the guesses and the rolls after it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from onedie.games.mending import corrected
from onedie.rules import Position, Throw
from onedie.rules.terms import Guess
from onedie.storage import StoredGame

Kind = Literal["insert", "remove", "change"]


@dataclass(frozen=True)
class Edit:
    """One roll to insert before `index`, or to remove or change there."""

    kind: Kind
    index: int
    value: int | None
    guess: Guess | None
    # The player's answers, by the index of the throw that now begins a turn.
    answers: Mapping[int, Guess]


class Doubt(NamedTuple):
    """A turn whose guess cannot be told from the sheet, since a tie has come or gone."""

    start: int
    guess: Guess


class Edited(NamedTuple):
    position: Position
    doubts: list[Doubt]
    # How many throws now fall after the finish, and so are left out.
    left_over: int


def edited(game: StoredGame, edit: Edit) -> Edited:
    """The game's position after the edit, with the guesses that the player should confirm."""
    before, index = game.position, edit.index
    # Each throw, and whether it only had its guess from a tie before it.
    inherits = [False, *(kind == "tie" for kind in before.kinds[:-1])]
    throws = list(before.throws)
    if edit.kind == "change":
        throws = list(corrected(before, index, edit.value, edit.guess).throws)
    elif edit.kind == "remove":
        del throws[index], inherits[index]
        if before.kinds[index] == "tie" and index < len(throws):
            inherits[index] = index > 0 and before.kinds[index - 1] == "tie"
    else:
        throws.insert(index, Throw(edit.value or 0, edit.guess))
        inherits.insert(index, False)
        if index == 0:
            # The new roll opens the column, so the guess is for the roll that used to.
            throws[1] = throws[1]._replace(guess=edit.guess)

    steps, doubts = list(before.setup.walk(throws)), []
    starts = [n for n in range(1, len(steps)) if steps[n - 1].kind != "tie"]
    for start, stop in zip(starts, [*starts[1:], len(steps)], strict=False):
        guesses = {throw.guess for throw in throws[start:stop]}
        if inherits[start] or len(guesses) > 1:
            earlier = _guess_before_tie(game, start) if edit.kind == "change" else None
            guess = edit.answers.get(start) or (inherits[start] and earlier) or throws[start].guess
            if guess:
                throws[start] = throws[start]._replace(guess=guess)
                doubts.append(Doubt(start, guess))
    kept = zip(throws, before.setup.walk(throws), strict=False)
    after = Position(before.setup, tuple(throw._replace(guess=step.guess) for throw, step in kept))
    return Edited(after, doubts, len(throws) - len(after.throws))


def _guess_before_tie(game: StoredGame, index: int) -> Guess | None:
    """The guess that a throw had until an earlier mend made a tie stand over it."""
    for mend in reversed(game.mends):
        if mend.added != len(mend.removed):
            return None
        if mend.start <= index < mend.start + mend.added:
            return mend.removed[index - mend.start].guess
    return None
