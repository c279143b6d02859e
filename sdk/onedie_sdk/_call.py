"""Describes one call to the API, and builds its HTTP request."""

import json
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, SupportsIndex
from urllib.parse import quote

from onedie_sdk._base import without_keys


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    query: Mapping[str, Any] = field(default_factory=dict)
    fields: Mapping[str, Any] | None = None
    content: bytes | str | None = None
    key: str | None = field(default=None, repr=False)
    idempotency_key: str | None = field(default=None, repr=False)
    # For a stream, the id of the event after which to start.
    cursor: str | None = None

    def arguments(self, base_url: str, headers: Mapping[str, str]) -> dict[str, Any]:
        """Return the keyword arguments for httpx's `build_request`.

        Raises ValueError for a bad header.
        """
        headers = dict(headers)
        if self.key is not None:
            headers["Authorization"] = f"Bearer {self.key}"
        if self.idempotency_key is not None:
            headers["Idempotency-Key"] = self.idempotency_key
        for name, value in headers.items():
            if not value.isprintable() or value != value.strip():
                # The value stays out of the message, since it may be a secret.
                raise ValueError(f"The value for {name} is empty or has stray whitespace.")
        content = self.content
        if self.fields is not None:
            headers["Content-Type"] = "application/json"
            content = json.dumps(_given(self.fields), default=_as_json, separators=(",", ":"))
        elif content is not None:
            headers["Content-Type"] = "application/octet-stream"
        query = {name: _as_parameter(value) for name, value in _given(self.query).items()}
        return {
            "method": self.method,
            "url": base_url + self.path,
            "params": query or None,
            "headers": {name: value.encode() for name, value in headers.items()},
            "content": content,
        }

    @contextmanager
    def marking_exceptions(self) -> Iterator[None]:
        """Set `idempotency_key` on any exception from the block, even a cancellation or Ctrl+C.

        The caller can safely repeat a write with that key. It is None if the call takes no such
        key.
        """
        try:
            yield
        except BaseException as error:
            error.idempotency_key = self.idempotency_key  # type: ignore[attr-defined]
            raise


def key_for_write(given: str | None) -> str:
    return str(uuid.uuid4() if given is None else given)


def path_part(value: str | SupportsIndex) -> str:
    """Return an id or an index, percent-encoded for a URL's path.

    Raises ValueError for a value that could lead to another route, such as "", ".." or "a/b".
    Raises TypeError if it is neither a str nor an integer.
    """
    value = value.__index__() if isinstance(value, SupportsIndex) else value
    if not isinstance(value, str | int):
        raise TypeError(f"Give an id, such as game.id, not a {type(value).__name__}.")
    if not str(value).strip(".") or "/" in str(value):
        raise ValueError(f"{without_keys(value)!r} is not an id.")
    return quote(str(value), safe="")


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _as_parameter(value: object) -> object:
    if isinstance(value, Mapping):
        return [f"{name}:{each}" for name, each in value.items()]
    return value.isoformat() if isinstance(value, datetime) else value


def _as_json(value: object) -> object:
    if hasattr(value, "value") and hasattr(value, "guess"):
        return {"value": value.value, "guess": value.guess}
    if isinstance(value, datetime):
        return value.isoformat()
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if isinstance(value, Mapping):
        return dict(value)
    # Accept any iterable as a list, except sets, which have no order, and bytes.
    if isinstance(value, Iterable) and not isinstance(value, set | frozenset | bytes):
        return list(value)
    if hasattr(value, "__index__"):
        return value.__index__()
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")
