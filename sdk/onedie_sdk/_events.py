"""Parses server-sent events into games or summaries, and keeps its place across reconnections."""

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

# Reconnect after this long without data, which is three of the server's pings.
SILENCE_SECONDS = 45.0
# After a reconnection the server sends recent events again. To drop those, the last event is
# remembered for this many games.
_GAMES_REMEMBERED = 10_000


class _Named(Reply):
    id: str


@dataclass(frozen=True)
class ChangeEvent(Generic[Model]):
    """One event: a game has changed, a game was deleted, or all the games must be listed again."""

    kind: Literal["summary", "removed", "reset"]
    id: str | None = None
    summary: Model | None = None


class Watch(Generic[Model]):
    """The state of one stream across its connections. It does no I/O, so both clients share it."""

    def __init__(self, call: Call, base_url: str, max_retries: int, model: type[Model]) -> None:
        self.is_over = False
        # The headers for the next request. Last-Event-ID makes it resume where this one stopped.
        self.headers: dict[str, str] = {}
        self._call = call
        self._base_url = base_url
        self._model = model
        self._retries = Retries(call, base_url, max_retries)
        # A hash of each game's last event, by which a repeat is recognised.
        self._seen: dict[object, int] = {}
        self._unfinished = b""
        self._fields: dict[bytes, bytes] = {}

    def connected(self, response: httpx.Response) -> None:
        require_media_type(response, "text/event-stream")
        self._response = LastResponse.of(response)
        self._unfinished = b""
        self._fields = {}

    def feed(self, chunk: bytes) -> Iterator[ChangeEvent[Model]]:
        """Parse the next bytes of the stream, and yield the events that they complete."""
        # Split the bytes and not the text, since splitlines would also split at a U+2028 in
        # metadata.
        *lines, self._unfinished = (self._unfinished + chunk).split(b"\n")
        for line in lines:
            if line := line.removesuffix(b"\r"):
                name, _, value = line.partition(b":")
                earlier = self._fields.get(name, b"") if name == b"data" else b""
                self._fields[name] = earlier + value.removeprefix(b" ")
                continue
            fields = self._fields
            self._fields = {}
            # An event has come, so this is a real server. From now on, retry without limit.
            self._retries = Retries(self._call, self._base_url, math.inf)
            if b"id" in fields:
                self.headers["Last-Event-ID"] = fields[b"id"].decode(errors="replace")
            if fields.get(b"event") == b"deleted":
                self.is_over = True
                return
            event = fields.get(b"event")
            data = fields.get(b"data", b"")
            if event == b"reset":
                # A reset may mean that a restore has brought a deleted game back. Forget the past
                # events, or a second deletion of that game would be dropped as a duplicate.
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
        """Return the seconds to wait before reconnecting. `failure` is None if the stream ended.

        If the game or group has been deleted since the stream began, it sets `is_over`. For any
        other failure that should not be retried, it raises ApiError or ConnectionFailed.
        """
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
