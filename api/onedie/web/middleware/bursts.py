"""Spreads out a burst of reads, so that a roll need not wait for all of them."""

import asyncio

from starlette.types import ASGIApp, Receive, Scope, Send

from onedie.turns import Turns


class BurstMiddleware:
    """Reads of one path begin one at a time, and other requests get in between.

    Left alone, the event loop would take a step of every request in a burst before its next step
    of anybody else's.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._turns = app, Turns()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "GET":
            async with self._turns.of(scope["path"]):
                await asyncio.sleep(0)
        await self._app(scope, receive, send)
