"""Server-sent events to games, across as many connections as it takes."""

import math
from collections.abc import Iterator
from typing import Generic

import httpx

from onedie_sdk._call import Call
from onedie_sdk._errors import ApiError
from onedie_sdk._replies import Model, parse, require_media_type
from onedie_sdk._retries import Retries

# Three pings missed.
SILENCE_SECONDS = 45.0


class Watch(Generic[Model]):
    def __init__(self, call: Call, base_url: str, max_retries: int, model: type[Model]) -> None:
        self.is_over = False
        self._call, self._base_url, self._model = call, base_url, model
        self._retries = Retries(call, base_url, max_retries)
        self._last: dict[bytes, bytes] | None = None
        self._unfinished = b""
        self._fields: dict[bytes, bytes] = {}

    def connected(self, response: httpx.Response) -> None:
        require_media_type(response, "text/event-stream")
        self._unfinished, self._fields = b"", {}

    def feed(self, chunk: bytes) -> Iterator[Model]:
        # Split as bytes: as text, a line would also end at a U+2028 in someone's metadata.
        *lines, self._unfinished = (self._unfinished + chunk).split(b"\n")
        for line in lines:
            if line := line.removesuffix(b"\r"):
                name, _, value = line.partition(b":")
                earlier = self._fields.get(name, b"") if name == b"data" else b""
                self._fields[name] = earlier + value.removeprefix(b" ")
                continue
            fields, self._fields = self._fields, {}
            # The server is real, so from now on it is worth waiting for.
            self._retries = Retries(self._call, self._base_url, math.inf)
            if fields.get(b"event") == b"deleted":
                self.is_over = True
                return
            # The id alone will not do: after a restore, a version can mean other rolls.
            if fields.get(b"event") == b"game" and fields != self._last:
                self._last = fields
                yield parse(fields.get(b"data", b""), self._model)

    def wait_after(self, failure: ApiError | httpx.RequestError | None) -> float:
        is_gone = isinstance(failure, ApiError) and failure.code == "game_not_found"
        if is_gone and self._last is not None:
            self.is_over = True
            return 0.0
        return self._retries.wait_after(failure or httpx.ReadError("the stream ended"))
