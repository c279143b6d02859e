"""A game that is played one throw at a time, for bots and simulations."""

from collections.abc import Iterable
from typing import Any, Never

from onedie import errors, rules
from onedie.local._arguments import (
    HouseRulesArgument,
    InputError,
    RollArgument,
    as_input_error,
    as_json,
    position_from_keywords,
    position_of,
)
from onedie.odds import Odds, odds_of
from onedie.rules import Sheet
from onedie.rules.position import next_throw, step_of
from onedie.rules.terms import FACES, GUESSES, MAX_THROWS, Guess
from onedie.wording import explainer, language_for


class Game:
    """A game to play one throw at a time. It takes the same keywords as `score`.

    `next` describes the throw that comes next, and is None once the game is finished. A throw takes
    constant time if its value is a plain int.
    """

    def __init__(
        self,
        *,
        variant: str,
        players: Iterable[str] | None = None,
        targets: Iterable[int] | None = None,
        house_rules: HouseRulesArgument | None = None,
        rolls: Iterable[RollArgument] | None = None,
        standing_guess: Guess | None = None,
        language: str | None = None,
        **unknown: Never,
    ) -> None:
        position = position_from_keywords(
            variant, players, targets, house_rules, rolls, standing_guess, unknown
        )
        self._language = language
        self._setup = position.setup
        self._rules = position.setup.rules
        # The value of each throw so far, and how each was scored.
        self._values = [throw.value for throw in position.throws]
        self._steps = list(position.steps)
        self._state = position.state
        self._announced = position.announced
        self._numbers_left = position.numbers_left
        self._scores = [player.score for player in position.players]
        self.next = position.next

    @property
    def scores(self) -> list[int]:
        """Each seat's score, in seat order."""
        return self._scores.copy()

    @property
    def winners(self) -> list[int]:
        """The seats with the top score. It is empty until the game is finished."""
        top = None if self._numbers_left else max(self._scores)
        return [seat for seat, score in enumerate(self._scores) if score == top]

    @property
    def guesses(self) -> tuple[Guess | None, ...]:
        """The guesses that can be passed to `roll` for the next throw.

        If a guess already stands, as after a tie, it is the only one. The tuple is `(None,)` if the
        throw takes no guess, and empty once the game is finished.
        """
        if self.next is None:
            return ()
        return GUESSES if self.next.needs_guess else (self.next.standing_guess,)

    def __repr__(self) -> str:
        scores = dict(zip(self._setup.players, self._scores, strict=True))
        return f"<Game of {self._setup.variant} after {len(self._values)} throws: {scores}>"

    def roll(self, value: int, guess: Guess | None = None) -> None:
        """Play one throw. Raises InputError, and changes nothing, if the rules do not allow it."""
        rules = self._rules
        state = self._state
        standing = state.standing_guess or self._announced
        if rules.needs_guess and not standing and state.previous is not None:
            is_valid_guess = guess in GUESSES
        else:
            is_valid_guess = guess is None or guess == standing
        is_valid_value = type(value) is int and value in FACES
        has_room = self._numbers_left and len(self._values) < MAX_THROWS
        # These quick checks pass nearly every throw. Only the others need the full validation.
        if not (is_valid_value and is_valid_guess and has_room):
            value = self._checked(value, guess)

        step = step_of(rules, state, value, standing or guess)
        self._values.append(value)
        self._steps.append(step)
        self._state = step.after
        self._announced = None
        if step.scorer is not None:
            self._scores[step.scorer] += step.score.points
        if step.kind != "tie":
            self._numbers_left -= 1
        self.next = next_throw(rules, step.after) if self._numbers_left else None

    def undo(self) -> None:
        """Take back the last throw. Raises InputError if there is none.

        A guess that was announced for the next throw is dropped too.
        """
        if not self._steps:
            raise InputError(errors.NothingToUndo.code, "The game has no throw to take back.")
        self._values.pop()
        step = self._steps.pop()
        self._state = self._steps[-1].after if self._steps else self._setup.start
        self._announced = None
        if step.scorer is not None:
            self._scores[step.scorer] -= step.score.points
        if step.kind != "tie":
            self._numbers_left += 1
        self.next = next_throw(self._rules, self._state)

    def odds(self) -> Odds:
        """Return the odds for the rest of the game."""
        return odds_of(self._position())

    def sheet(self) -> Sheet:
        """Return the score sheet so far. This scores the whole game again."""
        return self._position().sheet(explainer(language_for(self._language or "")))

    def copy(self) -> "Game":
        """Return a copy that can be played on without changing this game."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        # Each game needs its own copy of everything that can be changed in place.
        other._values = self._values.copy()
        other._steps = self._steps.copy()
        other._scores = self._scores.copy()
        if self.next:
            other.next = next_throw(self._rules, self._state, self._announced)
        return other

    __copy__ = copy

    def _position(self) -> rules.Position:
        played = zip(self._values, self._steps, strict=True)
        throws = tuple(rules.Throw(value, step.guess) for value, step in played)
        return rules.Position(self._setup, throws, self._announced)

    def _checked(self, value: Any, guess: Any) -> int:
        """Validate a throw the slow way, by scoring the whole game with it. Returns its value.

        Raises the same InputError that `score` would.
        """
        play = self._position().as_play()
        value = as_json(value)
        announced = play.pop("standing_guess")
        if announced and guess not in (None, announced):
            pointer = f"/rolls/{len(self._values)}/guess"
            with as_input_error():
                raise errors.InvalidRequest.at(pointer, f'The guess "{announced}" stands.')
        guess = announced or guess
        is_bare = guess is None and not isinstance(value, dict)
        play["rolls"].append(value if is_bare else {"value": value, "guess": guess})
        return position_of(play).throws[-1].value
