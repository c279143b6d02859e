"""Spreads out a burst of reads, so that a roll need not wait for all of them."""

import asyncio
from weakref import WeakValueDictionary

from starlette.types import ASGIApp, Receive, Scope, Send


class BurstMiddleware:
    """Reads of one path begin one at a time, and other requests get in between.

    Left alone, the event loop would take a step of every request in a burst before its next step
    of anybody else's.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._gates: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "GET":
            gate = self._gates.setdefault(scope["path"], asyncio.Lock())
            await gate.acquire()
            # A read that comes alone waits for nothing, and the next begins a step later.
            asyncio.get_running_loop().call_soon(gate.release)
        await self._app(scope, receive, send)
