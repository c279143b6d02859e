"""What all the generated models share."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NewType, Protocol

import httpx
from pydantic import BaseModel, ConfigDict

# A value from a server that is newer than this SDK. It is a type of its own, so that a reply's
# value passes as an argument while a misspelt string still does not.
Unlisted = NewType("Unlisted", str)

_KEY = re.compile(r"(host|seat|group)_[\w-]{32}", re.ASCII)


@dataclass(frozen=True)
class LastResponse:
    """The HTTP reply that a value came in."""

    status: int
    # The server's log has this beside the request.
    request_id: str | None
    # Whether the write had been made earlier, under the same idempotency key.
    replayed: bool
    headers: Mapping[str, str]

    @classmethod
    def of(cls, response: httpx.Response) -> "LastResponse":
        headers = response.headers
        replayed = headers.get("idempotent-replayed") == "true"
        return cls(response.status_code, headers.get("x-request-id"), replayed, headers)


class Reply(BaseModel):
    # A slot is no part of a model's dump or equality, as a private attribute would be.
    __slots__ = ("_last_response",)

    model_config = ConfigDict(extra="allow", hide_input_in_errors=True)

    @property
    def last_response(self) -> LastResponse:
        """It is there on what a call gave, but not on that value's parts or on copies."""
        found: LastResponse = object.__getattribute__(self, "_last_response")
        return found

    def __repr_args__(self) -> Iterator[tuple[str | None, Any]]:
        return ((name, without_keys(value)) for name, value in super().__repr_args__())


class File(bytes):
    """The bytes of an export, and the reply that they came in."""

    last_response: LastResponse


class Thrown(Protocol):
    """A roll from anywhere: a reply's row, or what `onedie.local` gives."""

    @property
    def value(self) -> int: ...
    @property
    def guess(self) -> str | None: ...


def remember(reply: Reply, response: LastResponse) -> None:
    object.__setattr__(reply, "_last_response", response)


def without_keys(value: Any) -> Any:
    """`value` as it may be printed or logged."""
    if isinstance(value, list):
        return [without_keys(each) for each in value]
    if isinstance(value, dict):
        return {name: without_keys(each) for name, each in value.items()}
    return _KEY.sub(r"\1_***", value) if isinstance(value, str) else value
