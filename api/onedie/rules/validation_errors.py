"""Turns pydantic's validation errors into messages that say what is wrong and how to fix it."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from onedie.errors import FieldError, InvalidRequest
from onedie.rules.terms import FACES, MAX_PLAYERS, ROLLS_PER_PLAYER, TARGETS

Model = TypeVar("Model", bound=BaseModel)
Location = Sequence[int | str]

_LONGEST_ECHO = 40
_WHOLE_NUMBERS = {
    "value": ("A die value", FACES),
    "rolls": ("A die value", FACES),
    "targets": ("A target", TARGETS),
    "seat": ("A seat", range(MAX_PLAYERS)),
    "first_seat": ("A seat", range(MAX_PLAYERS)),
    "target": ("A target", TARGETS),
    "computer_seats": ("A seat", range(MAX_PLAYERS)),
    "rolls_per_player": ("rolls_per_player", ROLLS_PER_PLAYER),
}
_EXPECTED = {
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "bool_type": "true or false",
    "string_type": "a string",
    "list_type": "a list",
    "dict_type": "an object",
    "model_type": "an object",
    "model_attributes_type": "an object",
}


def validate(model: type[Model], given: object) -> Model:
    """Return a `model` built from `given`. Raises InvalidRequest if `given` is invalid."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise InvalidRequest(_describe(error.errors(include_url=False), model)) from None


def _describe(errors: Iterable[Mapping[str, Any]], model: Any) -> Iterator[FieldError]:
    for error in errors:
        if _is_only_misspelt(error):
            continue
        # pydantic's location has parts that the request lacks, so remove them. After a list index
        # it adds the type of roll that it tried, and after a dictionary's key it adds "[key]".
        loc = error["loc"]
        location = [step for i, step in enumerate(loc) if not (i and isinstance(loc[i - 1], int))]
        if location[2:] == ["[key]"] and error["type"] != "extra_forbidden":
            location.pop()
        steps = (_printable(str(step)).replace("~", "~0").replace("/", "~1") for step in location)
        yield FieldError(
            "".join(f"/{s}" for s in steps), _detail(error, location, model), error["type"]
        )


def _is_only_misspelt(error: Mapping[str, Any]) -> bool:
    """Return whether a "missing field" error is caused by a typo, such as "varient".

    The misspelt field gets its own error, so this one would only repeat it.
    """
    if error["type"] != "missing" or not error["loc"] or not isinstance(error["input"], dict):
        return False
    return any(_did_you_mean(key, [error["loc"][-1]]) for key in islice(error["input"], 10))


def _detail(error: Mapping[str, Any], location: Location, model: Any) -> str:
    """Return the message for one pydantic error."""
    kind = error["type"]
    limits = error.get("ctx", {})
    given = _show(error.get("input"))
    field = next((step for step in reversed(location) if isinstance(step, str)), "the body")
    if kind == "extra_forbidden":
        fields = _fields_at(model, location[:-1])
        return f"Unknown field.{_did_you_mean(field, fields)} The fields are {', '.join(fields)}."
    if kind == "literal_error":
        choices = limits["expected"].replace("'", '"')
        hint = _did_you_mean(error["input"], choices.split('"')[1::2])
        return f"{given} is not known here.{hint} Use {choices}."
    if kind == "missing":
        return f"{field} is required."
    if field in _WHOLE_NUMBERS and kind in ("int_type", "greater_than_equal", "less_than_equal"):
        subject, allowed = _WHOLE_NUMBERS[field]
        return f"{subject} is a whole number from {allowed[0]} to {allowed[-1]}, not {given}."
    if kind in _EXPECTED:
        return f"This must be {_EXPECTED[kind]}, not {given}."
    if kind == "too_long":
        return f"{field} may have at most {limits['max_length']} entries."
    if kind == "too_short":
        return (
            f"{field} has too few entries. Give at least {limits['min_length']}, or leave it out."
        )
    if kind.startswith(("datetime_", "timezone_")):
        return f"{given} is not a time with its zone, such as 2026-12-24T18:00:00Z. Send + as %2B."
    if kind == "string_unicode":
        return "This text holds half of a surrogate pair. Send whole Unicode characters."
    return f"{_printable(error['msg']).rstrip('.')}."


def _fields_at(model: Any, location: Location) -> list[str]:
    for step in location:
        if isinstance(step, str):
            model = model_in(model.model_fields[step].annotation)
    return list(model.model_fields)


def model_in(annotation: Any) -> type[BaseModel] | None:
    """Return the pydantic model inside a type such as `list[Roll] | None`, or None."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(model_in, get_args(annotation))), None)


def _did_you_mean(given: object, choices: list[str]) -> str:
    """Return a sentence that suggests the closest choice, or "" if none is close."""
    if not isinstance(given, str):
        return ""
    close = get_close_matches(given[:_LONGEST_ECHO].lower(), choices, n=1, cutoff=0.65)
    return f' Did you mean "{close[0]}"?' if close else ""


def _show(given: object) -> str:
    if isinstance(given, list | dict):
        return "a list" if isinstance(given, list) else "an object"
    text = _printable(json.dumps(given, ensure_ascii=False, default=str))
    return text if len(text) <= _LONGEST_ECHO else text[:_LONGEST_ECHO] + "…"


def _printable(text: str) -> str:
    """Escape any lone surrogate, which could not be encoded in the reply."""
    return text.encode("utf-8", "backslashreplace").decode()
