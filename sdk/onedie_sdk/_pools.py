"""Keeps the connections of each process and each event loop apart.

A connection that is inherited over a fork can deliver a reply to the wrong process. A connection
that is reused in a later event loop fails after the request has been sent.
"""

import asyncio
import ipaddress
import os
import urllib.request
from collections.abc import AsyncGenerator, Callable
from functools import cache
from typing import Any, TypeVar
from weakref import WeakSet, ref

import httpx

Http = TypeVar("Http", httpx.Client, httpx.AsyncClient)

# Allow any number of connections. Each open stream holds one, so with a limit, streams could use
# them all and block rolls.
_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=20)
_ssl_context = cache(httpx.create_ssl_context)


class Pool:
    """Holds the blocking httpx client, and makes sure that a fork does not reuse its connections.

    After a fork, the child calls `make` to get a new client. `is_shared` means that the user gave a
    client or a transport, which cannot be replaced. The child then closes its inherited sockets.
    """

    def __init__(self, make: Callable[[], httpx.Client], *, is_shared: bool) -> None:
        self._make = make
        self._is_shared = is_shared
        self._pid = os.getpid()
        self._client = make()
        self._sockets: WeakSet[Any] = WeakSet()

    @property
    def client(self) -> httpx.Client:
        if self._pid != os.getpid():
            # Close the inherited sockets, so that the client opens new ones. The parent's stay
            # open.
            for socket in list(self._sockets):
                socket.close()
            self._client = self._make()
            self._pid = os.getpid()
        return self._client

    def send(self, request: httpx.Request, *, stream: bool = False) -> httpx.Response:
        response = self.client.send(request, stream=stream)
        if self._is_shared and (socket := response.extensions.get("network_stream")):
            self._sockets.add(socket)
        return response

    def close(self) -> None:
        self.client.close()


class AsyncPool:
    """Holds an async httpx client for each event loop, and closes it when that loop ends.

    `is_shared` means that the user gave a client or a transport, so all loops use one client. It
    then stays open when a loop ends, and only that loop's sockets are closed.
    """

    def __init__(self, make: Callable[[], httpx.AsyncClient], *, is_shared: bool) -> None:
        self._make = make
        self._is_shared = is_shared
        # This client is used to build the requests. Each event loop calls `make` for one to send
        # them with.
        self.client = make()
        self._loops: dict[tuple[int, asyncio.AbstractEventLoop], _InLoop] = {}

    async def send(self, request: httpx.Request, *, stream: bool = False) -> httpx.Response:
        owner = (os.getpid(), asyncio.get_running_loop())
        if (here := self._loops.get(owner)) is None:
            self._loops = {o: used for o, used in list(self._loops.items()) if not o[1].is_closed()}
            here = self._loops[owner] = _InLoop(self._make(), self._is_shared)
            await anext(here.lifetime)
        response = await here.client.send(request, stream=stream)
        if self._is_shared and (socket := response.extensions.get("network_stream")):
            here.sockets.add(socket)
        return response

    async def aclose(self) -> None:
        if here := self._loops.get((os.getpid(), asyncio.get_running_loop())):
            await here.client.aclose()
        await self.client.aclose()


class _InLoop:
    """The client and the sockets that belong to one event loop."""

    def __init__(self, client: httpx.AsyncClient, is_shared: bool) -> None:
        self.client = client
        self.sockets: WeakSet[Any] = WeakSet()
        self.lifetime = _close_at_the_end(None if is_shared else client, ref(self))


async def _close_at_the_end(
    own: httpx.AsyncClient | None, connections: ref[_InLoop]
) -> AsyncGenerator[None, None]:
    """Wait until asyncio finalises this generator, and then close an event loop's connections.

    asyncio does that when the loop shuts down, or when the pool is garbage collected. `own` is the
    httpx client to close, or None if the client is the user's.
    """
    try:
        yield
    finally:
        if own:
            await own.aclose()
        # The httpx client is the user's own, so leave it open. If the event loop is shutting down,
        # close that loop's sockets. If the pool was only garbage collected, the user may still need
        # them.
        elif alive := connections():
            for socket in list(alive.sockets):
                await socket.aclose()


def new_client(kind: type[Http], url: str, timeout: float | httpx.Timeout) -> Http:
    """Return an httpx client for `url`. It uses the environment's proxy, except for localhost."""
    options: dict[str, Any] = {"timeout": timeout, "limits": _LIMITS, "verify": _ssl_context()}
    address = httpx.URL(url)
    if _is_this_machine(address.host):
        return kind(trust_env=False, **options)
    try:
        return kind(**options)
    except (ValueError, ImportError):
        # httpx fails if any proxy in the environment is unsupported, so pass only the one for this
        # URL.
        proxies = {} if urllib.request.proxy_bypass(address.host) else urllib.request.getproxies()
        proxy = proxies.get(address.scheme) or proxies.get("all")
        return kind(trust_env=False, proxy=proxy, **options)


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return f".{host}".rstrip(".").endswith(".localhost")
    return address.is_loopback or address.is_unspecified
