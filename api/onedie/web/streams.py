"""A game as a stream of server-sent events."""

import asyncio
from collections.abc import Callable

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from onedie.games.feed import Channel
from onedie.storage import StoredGame
from onedie.web.services import Services

PING_SECONDS = 15

_PING = b"event: ping\ndata: {}\n\n"
DELETED = b"event: deleted\ndata: {}\n\n"
_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    # Or nginx holds the events back.
    (b"x-accel-buffering", b"no"),
]


class GameStream(Response):
    """A reply that sends a game now and after each change. Refuses a stream too many."""

    media_type = "text/event-stream"

    def __init__(
        self,
        services: Services,
        address: str | None,
        game: StoredGame,
        render: Callable[[Channel], bytes],
        ping_seconds: float | None = None,
    ) -> None:
        """`render` gives the channel's game as one line of JSON."""
        super().__init__()
        services.limits.admit_stream(address)
        self._services, self._address, self._render = services, address, render
        self._opening, self._ping_seconds = [game], ping_seconds or PING_SECONDS

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        services, feed = self._services, self._services.games.feed
        with (
            services.limits.holding_stream(self._address),
            services.metrics.open_streams.track_inprogress(),
            # Popped, so that the stream does not keep its first version alive.
            feed.watch(self._opening.pop()) as (channel, bell),
        ):
            await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            endings = (self._pump(channel, bell, send), _hang_up(receive), feed.closing.wait())
            tasks = [asyncio.create_task(ending) for ending in endings]
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
        for task in done:
            task.result()
        await send({"type": "http.response.body", "body": b""})

    async def _pump(self, channel: Channel, bell: asyncio.Event, send: Send) -> None:
        async def emit(event: bytes) -> None:
            # This waits while the reader is behind; the newest version is looked up afterwards.
            await send({"type": "http.response.body", "body": event, "more_body": True})

        loop = asyncio.get_running_loop()
        ping_at, sent = loop.time() + self._ping_seconds, None
        while not channel.is_deleted:
            bell.clear()
            if sent is not channel.game:
                sent, data = channel.game, self._render(channel)
                await emit(b"event: game\nid: %d\ndata: %b\n\n" % (sent.version, data))
            try:
                async with asyncio.timeout_at(ping_at):
                    await bell.wait()
            except TimeoutError:
                await emit(_PING)
                ping_at = loop.time() + self._ping_seconds
        await emit(DELETED)


async def _hang_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
