"""Turns the arguments of `onedie.local` into a Position, or raises InputError."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from typing import Any, Protocol, SupportsIndex

from onedie import errors, rules
from onedie.rules.terms import DEFAULT_HOUSE_RULES
from onedie.rules.validation_errors import validate


class _Thrown(Protocol):
    @property
    def value(self) -> int: ...


class _HouseRulesObject(Protocol):
    @property
    def rolls_per_player(self) -> int: ...


# Rolls and house rules may also be objects from an earlier result, from here or from the SDK.
RollArgument = SupportsIndex | Mapping[str, Any] | _Thrown
HouseRulesArgument = Mapping[str, Any] | _HouseRulesObject


class InputError(ValueError):
    """The input is invalid. `code`, `detail` and `pointer` are the same as in the API's error."""

    # Show the public name in tracebacks.
    __module__ = "onedie.local"

    def __init__(self, code: str, detail: str, pointer: str | None = None) -> None:
        super().__init__(code, detail, pointer)
        self.code = code
        self.detail = detail
        # A JSON Pointer to the first invalid field, such as /rolls/7. None if the error is not
        # about a field.
        self.pointer = pointer

    def __str__(self) -> str:
        return self.detail


def position_from_keywords(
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
    return position_of({**play, **unknown})


def position_of(play: dict[str, Any]) -> rules.Position:
    """Return the position for a Play, given as a dict. Raises InputError if it is invalid."""
    with as_input_error():
        return rules.position_from_play(validate(rules.Play, as_json(play)))


@contextmanager
def as_input_error() -> Iterator[None]:
    """Turn a RequestError from the block into an InputError."""
    try:
        yield
    except errors.RequestError as error:
        field_errors = error.field_errors if isinstance(error, errors.InvalidRequest) else []
        pointer = field_errors[0].pointer if field_errors else None
        raise InputError(error.code, error.detail, pointer) from None


def as_json(value: Any) -> Any:
    """Convert tuples, numpy arrays and objects from earlier results to plain JSON values."""
    if value is None or isinstance(value, (bool, float, bytes, set, frozenset)):
        return value
    # Drop any subclass, such as an Enum or numpy's, since a cached Move is shared between games.
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, (int, Integral)):
        return int(value)
    if isinstance(value, Mapping):
        return {name: as_json(each) for name, each in value.items()}
    for fields in (("value", "guess"), DEFAULT_HOUSE_RULES.as_dict()):
        if all(hasattr(value, name) for name in fields):
            return {name: getattr(value, name) for name in fields}
    if isinstance(value, Iterable):
        # A numpy array with no dimensions holds one value, and cannot be iterated after all.
        if getattr(value, "ndim", None) == 0 and hasattr(value, "item"):
            return as_json(value.item())
        return list(map(as_json, value))
    return value.__index__() if hasattr(value, "__index__") else value
