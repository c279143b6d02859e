"""Responses that are streams of server-sent events."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from onedie.errors import Unavailable
from onedie.games import GameService
from onedie.games.access.privacy import RedactedGame, redact_for, sees_private
from onedie.storage import StoredGame
from onedie.web.requests.body import wait_for_disconnect
from onedie.web.services import Services

PING_SECONDS = 15

_PING = b"event: ping\ndata: {}\n\n"
DELETED = b"event: deleted\ndata: {}\n\n"
_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    # Tell nginx not to buffer the response, which would delay the events.
    (b"x-accel-buffering", b"no"),
]


class EventStream(Response):
    """A response that sends `events`, with pings in between, until either side stops.

    Creating one raises Unavailable or RateLimited if too many streams are open.
    """

    media_type = "text/event-stream"

    def __init__(
        self,
        services: Services,
        address: str | None,
        events: AsyncGenerator[bytes, None],
        ping_seconds: float | None = None,
    ) -> None:
        super().__init__()
        services.limits.admit_stream(address)
        self._services = services
        self._address = address
        self._events = events
        self._ping_seconds = ping_seconds or PING_SECONDS

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def emit(event: bytes) -> None:
            # `send` waits while the client is behind, so a slow client builds up no backlog.
            await send({"type": "http.response.body", "body": event, "more_body": True})

        async def pump() -> None:
            async with aclosing(self._events) as events:
                async for event in events:
                    await emit(event)

        async def ping() -> None:
            while True:
                await asyncio.sleep(self._ping_seconds)
                await emit(_PING)

        services = self._services
        with (
            services.limits.holding_stream(self._address),
            services.metrics.open_streams.track_inprogress(),
        ):
            await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            endings = (
                pump(),
                ping(),
                wait_for_disconnect(receive),
                services.games.feed.closing.wait(),
            )
            tasks = [asyncio.create_task(ending) for ending in endings]
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
        for task in done:
            task.result()
        await send({"type": "http.response.body", "body": b""})


def event(name: str, id: object, data: bytes) -> bytes:
    """Encode one server-sent event. `data` must be a single line."""
    return f"event: {name}\nid: {id}\ndata: ".encode() + data + b"\n\n"


async def game_events(
    games: GameService,
    game: StoredGame,
    key: str | None,
    form: object,
    render: Callable[[RedactedGame], bytes],
) -> AsyncGenerator[bytes, None]:
    """Yield a "game" event now and when the game has changed, and "deleted" if it is deleted.

    Quick changes may come as one event. `render` turns the game into JSON, and its output is cached
    for all watchers. `form` is the cache key, so it must include whatever makes the output differ,
    such as the language.
    """
    sent = None
    async with aclosing(games.feed.follow_game(game)) as snapshots:
        async for snapshot in snapshots:
            if snapshot is None:
                break
            game, rendered = snapshot
            try:
                # Check the key again for each event, since it may have been revoked.
                credentials = await games.credentials(key)
            except Unavailable:
                return
            if (audience := (form, sees_private(credentials, game))) not in rendered:
                rendered[audience] = render(redact_for(credentials, game))
            # The closing of the game's group shows only on phones, so the JSON may be as before.
            if rendered[audience] != sent:
                sent = rendered[audience]
                yield event("game", game.version, sent)
    yield DELETED
