"""Scores games, computes odds and reads typed rolls in your own process, with no server.

>>> from onedie import local
>>> local.score(variant="runs", rolls=local.read_rolls("2 3 1")).players[0].score
3

`score` and `odds` take the same keywords as the SDK's, and their results have the same attributes.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, Never, Protocol, SupportsIndex

from onedie import errors, formats, rules
from onedie.formats import WrittenRoll
from onedie.odds import Odds, odds_of
from onedie.rules import Sheet
from onedie.rules.position import next_throw, step_of
from onedie.rules.terms import DEFAULT_HOUSE_RULES, FACES, GUESSES, MAX_THROWS, Guess
from onedie.rules.validation_errors import validate
from onedie.wording import explainer, language_for

__all__ = ["Game", "InputError", "odds", "read_rolls", "score"]


class _Thrown(Protocol):
    @property
    def value(self) -> int: ...


class _HouseRulesObject(Protocol):
    @property
    def rolls_per_player(self) -> int: ...


# Rolls and house rules may also be objects from an earlier result, from here or from the SDK.
_Roll = SupportsIndex | Mapping[str, Any] | _Thrown
_HouseRules = Mapping[str, Any] | _HouseRulesObject


class InputError(ValueError):
    """The input is invalid. `code`, `detail` and `pointer` are the same as in the API's error."""

    def __init__(self, code: str, detail: str, pointer: str | None = None) -> None:
        super().__init__(code, detail, pointer)
        self.code = code
        self.detail = detail
        # A JSON Pointer to the first invalid field, such as /rolls/7. None if the error is not
        # about a field.
        self.pointer = pointer

    def __str__(self) -> str:
        return self.detail


def score(
    *,
    variant: str,
    players: Iterable[str] | None = None,
    targets: Iterable[int] | None = None,
    house_rules: _HouseRules | None = None,
    rolls: Iterable[_Roll] | None = None,
    standing_guess: Guess | None = None,
    language: str | None = None,
    **unknown: Never,
) -> Sheet:
    """Return a game's score sheet, explained in "en" or "nb". Raises InputError for bad input."""
    position = _position_from_keywords(
        variant, players, targets, house_rules, rolls, standing_guess, unknown
    )
    return position.sheet(explainer(language_for(language or "")))


def odds(
    *,
    variant: str,
    players: Iterable[str] | None = None,
    targets: Iterable[int] | None = None,
    house_rules: _HouseRules | None = None,
    rolls: Iterable[_Roll] | None = None,
    standing_guess: Guess | None = None,
    language: str | None = None,
    **unknown: Never,
) -> Odds:
    """Return the odds for the rest of a game. Raises InputError for bad input.

    `language` is accepted so that the same keywords work for `score`, but has no effect.
    """
    position = _position_from_keywords(
        variant, players, targets, house_rules, rolls, standing_guess, unknown
    )
    return odds_of(position)


def read_rolls(
    content: bytes | str | PathLike[str],
    *,
    column: str | int | None = None,
    by_player: bool = False,
) -> list[WrittenRoll]:
    """Return the rolls in a text, in a file's bytes, or in the file at a Path.

    A str is always the text itself, and never a file name. In a table, `column` names the column of
    rolls, by its heading or its number from 1. Pass `by_player=True` if each column or each
    labelled line holds one player's rolls, and they are dealt out in turn.

    Raises InputError if the content is too large, unreadable or ambiguous, or has an impossible
    roll. Raises OSError if the Path cannot be opened, or if the process that opens a workbook
    cannot start.
    """
    if isinstance(content, PathLike):
        with Path(content).open("rb") as file:
            content = file.read(formats.MAX_BYTES + 1)
    with _as_input_error():
        name = None if column is None else str(column)
        return formats.read_rolls(content, name, by_player=by_player)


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
        house_rules: _HouseRules | None = None,
        rolls: Iterable[_Roll] | None = None,
        standing_guess: Guess | None = None,
        language: str | None = None,
        **unknown: Never,
    ) -> None:
        position = _position_from_keywords(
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
        value = _as_json(value)
        announced = play.pop("standing_guess")
        if announced and guess not in (None, announced):
            pointer = f"/rolls/{len(self._values)}/guess"
            with _as_input_error():
                raise errors.InvalidRequest.at(pointer, f'The guess "{announced}" stands.')
        guess = announced or guess
        is_bare = guess is None and not isinstance(value, dict)
        play["rolls"].append(value if is_bare else {"value": value, "guess": guess})
        return _position_of(play).throws[-1].value


def _position_from_keywords(
    variant: object,
    players: object,
    targets: object,
    house_rules: object,
    rolls: object,
    standing_guess: object,
    unknown: Mapping[str, object],
) -> rules.Position:
    """Return the position for these keywords. Raises InputError, also for any `unknown` one."""
    play = {
        "variant": variant,
        "players": players,
        "targets": targets,
        "house_rules": house_rules,
        "rolls": rolls,
        "standing_guess": standing_guess,
    }
    return _position_of({**play, **unknown})


def _position_of(play: dict[str, Any]) -> rules.Position:
    with _as_input_error():
        return rules.position_from_play(validate(rules.Play, _as_json(play)))


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except errors.RequestError as error:
        field_errors = error.field_errors if isinstance(error, errors.InvalidRequest) else []
        pointer = field_errors[0].pointer if field_errors else None
        raise InputError(error.code, error.detail, pointer) from None


def _as_json(value: Any) -> Any:
    """Convert tuples, numpy arrays and objects from earlier results to plain JSON values."""
    if value is None or isinstance(value, str | int | float | bytes | set | frozenset):
        return value
    if isinstance(value, Mapping):
        return {name: _as_json(each) for name, each in value.items()}
    for fields in (("value", "guess"), DEFAULT_HOUSE_RULES.as_dict()):
        if all(hasattr(value, name) for name in fields):
            return {name: getattr(value, name) for name in fields}
    if isinstance(value, Iterable):
        return list(map(_as_json, value))
    return value.__index__() if hasattr(value, "__index__") else value
