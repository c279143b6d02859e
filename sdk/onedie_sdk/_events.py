"""Parses server-sent events into games or summaries, and keeps its place across reconnections."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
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
    """One item from `summaries.changes`, which describes each kind.

    To go on after this item in a later call, pass its `cursor`.
    """

    kind: Literal["summary", "removed", "reset", "caught_up"]
    id: str | None = None
    summary: Model | None = None
    cursor: str = field(kw_only=True)


class Watch(Generic[Model]):
    """The state of one stream across its connections. It does no I/O, so both clients share it."""

    def __init__(self, call: Call, base_url: str, max_retries: int, model: type[Model]) -> None:
        self.is_over = False
        # The id of the last event, after which the next connection resumes.
        self._cursor = _checked_cursor(call.cursor)
        self._has_started = False
        self._call = call
        self._base_url = base_url
        self._model = model
        self._retries = Retries(call, base_url, max_retries)
        # A hash of each game's last event, by which a repeat is recognised.
        self._seen: dict[object, int] = {}
        # True if the caller's copy may have games that are not in `_seen`, such as those from an
        # earlier call. Any game that does not match the filters must then be reported as removed.
        self._copy_may_have_others = bool(self._cursor)
        self._unfinished = b""
        self._fields: dict[bytes, bytes] = {}

    @property
    def headers(self) -> dict[str, str]:
        """The headers that make the next request resume where the last one stopped."""
        return {"Last-Event-ID": self._cursor} if self._cursor else {}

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
            self._has_started = True
            if b"id" in fields:
                self._cursor = fields[b"id"].decode(errors="replace")
            if change := self._change_for(fields.get(b"event"), fields.get(b"data", b"")):
                yield change
            if self.is_over:
                return

    def wait_after(self, failure: ApiError | httpx.RequestError | None) -> float:
        """Return the seconds to wait before reconnecting. `failure` is None if the stream ended.

        If the game or group that it follows has been deleted since the stream began, it sets
        `is_over`. For any other failure that should not be retried, it raises ApiError or
        ConnectionFailed.
        """
        is_gone = isinstance(failure, ApiError) and failure.code in (
            "game_not_found",
            "group_not_found",
        )
        # A stream that does not follow must end with "caught_up" or an error, and never silently.
        if is_gone and self._has_started and self._call.query.get("follow") is not False:
            self.is_over = True
            return 0.0
        return self._retries.wait_after(failure or httpx.ReadError("the stream ended"))

    def _change_for(self, event: bytes | None, data: bytes) -> ChangeEvent[Model] | None:
        """Handle one of the server's events. Returns what to tell the caller, if anything."""
        if event in (b"game", b"summary"):
            game = parse(data, self._model, self._response)
            change = ChangeEvent("summary", getattr(game, "id", None), game, cursor=self._cursor)
            return self._unless_repeated(change, data)
        if event in (b"removed", b"unselected"):
            id = parse(data, _Named, self._response).id
            if event == b"removed" or id in self._seen or self._copy_may_have_others:
                return self._unless_repeated(ChangeEvent("removed", id, cursor=self._cursor), data)
        elif event == b"reset":
            # A reset may mean that a restore has brought a deleted game back. Forget the past
            # events, or a second deletion of that game would be dropped as a duplicate.
            self._seen.clear()
            # The caller will now fill its copy from a list.
            self._copy_may_have_others = True
            return ChangeEvent("reset", cursor=self._cursor)
        elif event == b"caught_up":
            self.is_over = True
            return ChangeEvent("caught_up", cursor=self._cursor)
        elif event == b"deleted":
            self.is_over = True
        return None

    def _unless_repeated(
        self, change: ChangeEvent[Model], data: bytes
    ) -> ChangeEvent[Model] | None:
        is_new = self._seen.pop(change.id, None) != hash(data)
        self._seen[change.id] = hash(data)
        if len(self._seen) > _GAMES_REMEMBERED:
            del self._seen[next(iter(self._seen))]
            self._copy_may_have_others = True
        return change if is_new else None


def _checked_cursor(cursor: object) -> str:
    """Return the cursor without the line end that a file may have added, or "" for None.

    Raises TypeError if it is not a str.
    """
    if not isinstance(cursor, str | None):
        raise TypeError(f"Give a change's cursor as a str, not as {type(cursor).__name__}.")
    return (cursor or "").strip()
