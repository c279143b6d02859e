"""Spreads out a burst of reads, so that a roll need not wait for all of them."""

import asyncio
from weakref import WeakValueDictionary

from starlette.types import ASGIApp, Receive, Scope, Send


class BurstMiddleware:
    """Starts GET requests for the same path one at a time, so that other requests run in between.

    Otherwise a burst of 500 reads would fill the event loop, and a roll would wait behind all of
    them each time that it awaited something.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._gates: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "GET":
            gate = self._gates.setdefault(scope["path"], asyncio.Lock())
            await gate.acquire()
            # Release the path's lock on the event loop's next iteration. So at most one GET for the
            # path starts in each iteration, and a single GET is not delayed at all.
            asyncio.get_running_loop().call_soon(gate.release)
        await self._app(scope, receive, send)
