"""Server-sent events to games or summaries, across as many connections as it takes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, Literal

import httpx

from onedie_sdk._base import LastResponse, Reply
from onedie_sdk._call import Call
from onedie_sdk._errors import ApiError
from onedie_sdk._replies import Model, parse, require_media_type
from onedie_sdk._retries import Retries

# Three pings missed.
SILENCE_SECONDS = 45.0
# After a new connection the server repeats recent events. This many games' are recognised.
_GAMES_REMEMBERED = 10_000


class _Named(Reply):
    id: str


@dataclass(frozen=True)
class ChangeEvent(Generic[Model]):
    """A game that has changed, one that has been deleted, or that a copy must start afresh."""

    kind: Literal["summary", "removed", "reset"]
    id: str | None = None
    summary: Model | None = None


class Watch(Generic[Model]):
    def __init__(self, call: Call, base_url: str, max_retries: int, model: type[Model]) -> None:
        self.is_over = False
        # For the next request, so that it goes on where this one stopped.
        self.headers: dict[str, str] = {}
        self._call, self._base_url, self._model = call, base_url, model
        self._retries = Retries(call, base_url, max_retries)
        # By game, a hash of its last event.
        self._seen: dict[object, int] = {}
        self._unfinished = b""
        self._fields: dict[bytes, bytes] = {}

    def connected(self, response: httpx.Response) -> None:
        require_media_type(response, "text/event-stream")
        self._response = LastResponse.of(response)
        self._unfinished, self._fields = b"", {}

    def feed(self, chunk: bytes) -> Iterator[ChangeEvent[Model]]:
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
            if b"id" in fields:
                self.headers["Last-Event-ID"] = fields[b"id"].decode(errors="replace")
            if fields.get(b"event") == b"deleted":
                self.is_over = True
                return
            event, data = fields.get(b"event"), fields.get(b"data", b"")
            if event == b"reset":
                # A restored game may be deleted a second time.
                self._seen.clear()
                yield ChangeEvent("reset")
            elif event == b"removed":
                id = parse(data, _Named, self._response).id
                yield from self._unless_repeated(ChangeEvent("removed", id), data)
            elif event in (b"game", b"summary"):
                game = parse(data, self._model, self._response)
                yield from self._unless_repeated(
                    ChangeEvent("summary", getattr(game, "id", None), game), data
                )

    def wait_after(self, failure: ApiError | httpx.RequestError | None) -> float:
        is_gone = isinstance(failure, ApiError) and failure.code in (
            "game_not_found",
            "group_not_found",
        )
        if is_gone and self.headers:
            self.is_over = True
            return 0.0
        return self._retries.wait_after(failure or httpx.ReadError("the stream ended"))

    def _unless_repeated(
        self, event: ChangeEvent[Model], data: bytes
    ) -> Iterator[ChangeEvent[Model]]:
        is_new = self._seen.pop(event.id, None) != hash(data)
        self._seen[event.id] = hash(data)
        if len(self._seen) > _GAMES_REMEMBERED:
            del self._seen[next(iter(self._seen))]
        if is_new:
            yield event
