"""Scores games, computes odds and reads typed rolls in your own process, with no server.

>>> from onedie import local
>>> local.score(variant="runs", rolls=local.read_rolls("2 3 1")).players[0].score
3

The functions take the same keywords as the SDK's, and their results have the same attributes.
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


_FIELDS = ("variant", "players", "targets", "house_rules", "rolls", "standing_guess")


class _Thrown(Protocol):
    @property
    def value(self) -> int: ...


class _Agreed(Protocol):
    @property
    def rolls_per_player(self) -> int: ...


# Rolls and house rules may also be objects from an earlier result, from here or from the SDK.
_Roll = SupportsIndex | Mapping[str, Any] | _Thrown
_HouseRules = Mapping[str, Any] | _Agreed


class InputError(ValueError):
    """The input is invalid. `code`, `detail` and `pointer` are the same as in the API's error."""

    def __init__(self, code: str, detail: str, pointer: str | None = None) -> None:
        super().__init__(code, detail, pointer)
        self.code = code
        self.detail = detail
        # A JSON Pointer to the first error, such as /rolls/7. None for a file that cannot be read.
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
    return _position_from(
        variant, players, targets, house_rules, rolls, standing_guess, unknown
    ).sheet(explainer(language_for(language or "")))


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
    return odds_of(
        _position_from(variant, players, targets, house_rules, rolls, standing_guess, unknown)
    )


def read_rolls(
    content: bytes | str | PathLike[str], *, column: str | int | None = None
) -> list[WrittenRoll]:
    """Return the rolls in a text, in a file's bytes, or in the file at a Path.

    `column` names the column that holds them, by its heading or its number from 1. Raises
    InputError if the file is ambiguous or has an impossible roll.
    """
    if isinstance(content, PathLike):
        with Path(content).open("rb") as file:
            content = file.read(formats.MAX_BYTES + 1)
    with _as_input_error():
        return formats.read_rolls(content, None if column is None else str(column))


class Game:
    """A game to play one throw at a time, each in constant time. It takes `score`'s keywords.

    `next` describes the throw that comes next, and is None once the game is finished.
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
        position = _position_from(
            variant, players, targets, house_rules, rolls, standing_guess, unknown
        )
        self._language = language
        self._setup = position.setup
        self._rules = position.setup.rules
        self._throws = [(t.value, s) for t, s in zip(position.throws, position.steps, strict=True)]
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
        """The possible guesses for the next throw.

        It is `(None,)` if the throw takes no guess, and `()` once the game is finished.
        """
        if self.next is None:
            return ()
        return GUESSES if self.next.needs_guess else (self.next.standing_guess,)

    def __repr__(self) -> str:
        scores = dict(zip(self._setup.players, self._scores, strict=True))
        return f"<Game of {self._setup.variant} after {len(self._throws)} throws: {scores}>"

    def roll(self, value: int, guess: Guess | None = None) -> None:
        """Play one throw. Raises InputError, and changes nothing, if the rules do not allow it."""
        rules = self._rules
        state = self._state
        standing = state.standing_guess or self._announced
        if standing or not rules.needs_guess or state.previous is None:
            is_right_guess = guess is None or guess == standing
        else:
            is_right_guess = guess in GUESSES
        is_plain = type(value) is int and value in FACES and is_right_guess
        if not (is_plain and self._numbers_left and len(self._throws) < MAX_THROWS):
            value = self._checked(value, guess)

        step = step_of(rules, state, value, standing or guess)
        kind, _, _, score, scorer, state = step
        self._throws.append((value, step))
        self._state = state
        self._announced = None
        if scorer is not None:
            self._scores[scorer] += score.points
        if kind != "tie":
            self._numbers_left -= 1
        self.next = next_throw(rules, state) if self._numbers_left else None

    def undo(self) -> None:
        """Take back the last throw, and any guess since. Raises InputError if there is no throw."""
        if not self._throws:
            raise InputError(errors.NothingToUndo.code, "The game has no throw to take back.")
        _, step = self._throws.pop()
        self._state = self._throws[-1][1].after if self._throws else self._setup.start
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
        vars(other).update(vars(self), _throws=self._throws.copy(), _scores=self.scores)
        other.next = self.next and next_throw(self._rules, self._state, self._announced)
        return other

    __copy__ = copy

    def _position(self) -> rules.Position:
        throws = tuple(rules.Throw(value, step.guess) for value, step in self._throws)
        return rules.Position(self._setup, throws, self._announced)

    def _checked(self, value: Any, guess: Any) -> int:
        """Validate a throw the slow way, by scoring the whole game with it. Returns its value.

        Raises the same InputError that `score` would.
        """
        play = self._position().as_play()
        value = _as_json(value)
        announced = play.pop("standing_guess")
        if announced and guess not in (None, announced):
            pointer = f"/rolls/{len(self._throws)}/guess"
            with _as_input_error():
                raise errors.InvalidRequest.at(pointer, f'The guess "{announced}" stands.')
        guess = announced or guess
        is_bare = guess is None and not isinstance(value, dict)
        play["rolls"].append(value if is_bare else {"value": value, "guess": guess})
        return _position_of(play).throws[-1].value


def _position_from(*keywords: Any) -> rules.Position:
    """A Play's fields come in the order of `_FIELDS`, and then the keywords that it lacks."""
    return _position_of(dict(zip(_FIELDS, keywords, strict=False)) | keywords[-1])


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
