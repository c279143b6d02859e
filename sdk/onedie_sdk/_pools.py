"""Which httpx client a call goes through.

A connection belongs to one process and one event loop. Shared after a fork, it hands one process
the reply to another's request. Used in a later loop, it fails after the request has been sent.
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

# Each open watch holds a connection, so a cap would let watches block rolls.
_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=20)
_ssl_context = cache(httpx.create_ssl_context)


class Pool:
    """`make` gives a new client, or each time the same one if `is_shared`."""

    def __init__(self, make: Callable[[], httpx.Client], *, is_shared: bool) -> None:
        self._make, self._is_shared = make, is_shared
        self._pid, self._client = os.getpid(), make()
        self._sockets: WeakSet[Any] = WeakSet()

    @property
    def client(self) -> httpx.Client:
        if self._pid != os.getpid():
            # This closes only the child's copies, and the client then opens its own.
            for socket in list(self._sockets):
                socket.close()
            self._client, self._pid = self._make(), os.getpid()
        return self._client

    def send(self, request: httpx.Request, *, stream: bool = False) -> httpx.Response:
        response = self.client.send(request, stream=stream)
        if self._is_shared and (socket := response.extensions.get("network_stream")):
            self._sockets.add(socket)
        return response

    def close(self) -> None:
        self.client.close()


class AsyncPool:
    """As Pool. Each event loop's connections are closed as that loop ends."""

    def __init__(self, make: Callable[[], httpx.AsyncClient], *, is_shared: bool) -> None:
        self._make, self._is_shared = make, is_shared
        # It builds the requests, and sends none unless it is shared.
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
    """One event loop's connections."""

    def __init__(self, client: httpx.AsyncClient, is_shared: bool) -> None:
        self.client = client
        self.sockets: WeakSet[Any] = WeakSet()
        self.lifetime = _close_at_the_end(None if is_shared else client, ref(self))


async def _close_at_the_end(
    own: httpx.AsyncClient | None, connections: ref[_InLoop]
) -> AsyncGenerator[None, None]:
    """asyncio closes this generator when its loop ends, or when `connections` is dropped."""
    try:
        yield
    finally:
        if own:
            await own.aclose()
        # If it was only dropped, the caller may still be using the shared client's sockets.
        elif alive := connections():
            for socket in list(alive.sockets):
                await socket.aclose()


def new_client(kind: type[Http], url: str, timeout: float | httpx.Timeout) -> Http:
    """A client for `url` that uses the environment's proxy, but never for this machine."""
    options: dict[str, Any] = {"timeout": timeout, "limits": _LIMITS, "verify": _ssl_context()}
    address = httpx.URL(url)
    if _is_this_machine(address.host):
        return kind(trust_env=False, **options)
    try:
        return kind(**options)
    except (ValueError, ImportError):
        # httpx refuses a proxy that it cannot speak to, even one that this address does not use.
        proxies = {} if urllib.request.proxy_bypass(address.host) else urllib.request.getproxies()
        proxy = proxies.get(address.scheme) or proxies.get("all")
        return kind(trust_env=False, proxy=proxy, **options)


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return f".{host}".rstrip(".").endswith(".localhost")
    return address.is_loopback or address.is_unspecified
