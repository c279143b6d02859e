"""Scores, odds and the reader of typed rolls, with no server.

    from onedie import local

    local.score(variant="runs", rolls=local.read_rolls("2 3 1")).players[0].score

The functions take the SDK's keywords, and what they give has the attributes of the SDK's replies.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from onedie import errors, formats, rules
from onedie.formats import WrittenRoll
from onedie.odds import Odds, odds_of
from onedie.rules import Sheet
from onedie.rules.terms import USUAL_RULES
from onedie.rules.validation_errors import validate
from onedie.wording import explainer, language_for

__all__ = ["InputError", "odds", "read_rolls", "score"]


class InputError(ValueError):
    """The input was refused. `code` and `detail` are those that the API would give."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return self.detail


def score(*, language: str | None = None, **play: Any) -> Sheet:
    """The sheet of a game, explained in `language`: "en" or "nb". Raises InputError."""
    return _position_of(play).sheet(explainer(language_for(language or "")))


def odds(*, language: str | None = None, **play: Any) -> Odds:
    """The odds from this point of a game on, which have no words. Raises InputError."""
    return odds_of(_position_of(play))


def read_rolls(content: bytes | str) -> list[WrittenRoll]:
    """The rolls in a text, or in the bytes of a file. Raises InputError if it is ambiguous."""
    with _as_input_error():
        return formats.read_rolls(
            content.encode(errors="replace") if isinstance(content, str) else content
        )


def _position_of(play: dict[str, Any]) -> rules.Position:
    with _as_input_error():
        return rules.check(validate(rules.Play, _as_json(play)))


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except errors.Refusal as refusal:
        raise InputError(refusal.code, refusal.detail) from None


def _as_json(value: Any) -> Any:
    """Tuples, numpy's arrays and parts of earlier replies, as the SDK would send them."""
    if value is None or isinstance(value, str | int | float | bytes | set | frozenset):
        return value
    if isinstance(value, Mapping):
        return {name: _as_json(each) for name, each in value.items()}
    for fields in (("value", "guess"), USUAL_RULES.as_dict()):
        if all(hasattr(value, name) for name in fields):
            return {name: getattr(value, name) for name in fields}
    if isinstance(value, Iterable):
        return list(map(_as_json, value))
    return value.__index__() if hasattr(value, "__index__") else value
