"""The base class of the generated reply models, and the types that they share."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NewType, Protocol

import httpx
from pydantic import BaseModel, ConfigDict

# An enum value that a newer server sent and this SDK does not know. It is a distinct type, so that
# mypy accepts a reply's value as an argument but still rejects a misspelt string.
Unlisted = NewType("Unlisted", str)

_KEY = re.compile(r"(host|seat|group)_[\w-]{32}", re.ASCII)


@dataclass(frozen=True)
class LastResponse:
    """The status and headers of the HTTP response that a value came from."""

    status: int
    # The id under which the server logged the request.
    request_id: str | None
    # True if an earlier request with the same idempotency key had already made this change.
    replayed: bool
    headers: Mapping[str, str]

    @classmethod
    def of(cls, response: httpx.Response) -> "LastResponse":
        headers = response.headers
        replayed = headers.get("idempotent-replayed") == "true"
        return cls(response.status_code, headers.get("x-request-id"), replayed, headers)


class Reply(BaseModel):
    # Use a slot, since a pydantic private attribute would affect the model's equality.
    __slots__ = ("_last_response",)

    model_config = ConfigDict(extra="allow", hide_input_in_errors=True)

    @property
    def last_response(self) -> LastResponse:
        """The status and headers of the HTTP response that this object came from.

        The items of a page have it too. It raises AttributeError on a copy, and on a part of a
        reply such as `game.players[0]`.
        """
        found: LastResponse = object.__getattribute__(self, "_last_response")
        return found

    def __repr_args__(self) -> Iterator[tuple[str | None, Any]]:
        return ((name, without_keys(value)) for name, value in super().__repr_args__())


class File(bytes):
    """The bytes of an export. `last_response` has the HTTP response that they came in."""

    last_response: LastResponse


class Thrown(Protocol):
    """Any object with a roll's `value` and `guess`, such as a row of a score sheet."""

    @property
    def value(self) -> int: ...
    @property
    def guess(self) -> str | None: ...


def remember(reply: Reply, response: LastResponse) -> None:
    object.__setattr__(reply, "_last_response", response)


def without_keys(value: Any) -> Any:
    """Return the value with host, seat and group keys masked, for printing or logging.

    It looks in strings, lists and the values of dicts.
    """
    if isinstance(value, list):
        return [without_keys(each) for each in value]
    if isinstance(value, dict):
        return {name: without_keys(each) for name, each in value.items()}
    return _KEY.sub(r"\1_***", value) if isinstance(value, str) else value
