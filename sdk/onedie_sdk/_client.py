"""The blocking Client and the AsyncClient."""

import os
from base64 import b64encode
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, Self

import httpx

from onedie_sdk._methods import AsyncMethods, Methods
from onedie_sdk._pools import AsyncPool, Http, Pool, new_client
from onedie_sdk._senders import AsyncSender, Sender
from onedie_sdk._version import __version__

DEFAULT_URL = "http://127.0.0.1:8000"
DEFAULT_TIMEOUT_SECONDS = 15.0
DEFAULT_RETRIES = 4


class _Options:
    _sender: Any
    _owns_http: bool

    def _use(self, sender: Any) -> None:
        raise NotImplementedError

    def with_options(
        self,
        *,
        timeout: float | httpx.Timeout | None = None,
        max_retries: int | None = None,
        language: str | None = None,
        key: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Self:
        """Return a copy with other options.

        It shares this client's connections, and never closes them.
        """
        sender = self._sender.with_headers({"Accept-Language": language, **(headers or {})})
        given = {"timeout": timeout, "max_retries": max_retries}
        changes = {name: value for name, value in given.items() if value is not None}
        other = copy(self)
        other._use(replace(sender.with_key(key), **changes))
        other._owns_http = False
        return other


class Client(Methods, _Options):
    """A blocking client. It may be shared between threads, and used after a fork.

    `key` is used for any call that passes none, and `language` is "en" or "nb". `timeout` is the
    most seconds to wait for a connection, or for each read or write, except in streams. An
    `http_client` keeps its own timeout, and you must close it yourself.

    `base_url` defaults to the `http_client`'s, or else to the environment variable ONEDIE_URL.
    `key` defaults to ONEDIE_KEY.
    """

    def __init__(
        self,
        base_url: str | None = None,
        *,
        key: str | None = None,
        language: str | None = None,
        timeout: float | httpx.Timeout = DEFAULT_TIMEOUT_SECONDS,
        max_retries: int = DEFAULT_RETRIES,
        http_client: httpx.Client | None = None,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        url, login = _base_url(base_url, http_client, transport)
        self._owns_http = http_client is None
        make, is_shared = _client_maker(httpx.Client, url, timeout, http_client, transport)
        pool = Pool(make, is_shared=is_shared)
        super().__init__(Sender(pool, url, _headers(key, login, language), max_retries))

    def close(self) -> None:
        if self._owns_http:
            self._sender.pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class AsyncClient(AsyncMethods, _Options):
    """The same as `Client`, for asyncio. It may be used in several event loops."""

    def __init__(
        self,
        base_url: str | None = None,
        *,
        key: str | None = None,
        language: str | None = None,
        timeout: float | httpx.Timeout = DEFAULT_TIMEOUT_SECONDS,
        max_retries: int = DEFAULT_RETRIES,
        http_client: httpx.AsyncClient | None = None,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        url, login = _base_url(base_url, http_client, transport)
        self._owns_http = http_client is None
        make, is_shared = _client_maker(httpx.AsyncClient, url, timeout, http_client, transport)
        pool = AsyncPool(make, is_shared=is_shared)
        super().__init__(AsyncSender(pool, url, _headers(key, login, language), max_retries))

    async def aclose(self) -> None:
        if self._owns_http:
            await self._sender.pool.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.aclose()


def _base_url(
    given: str | None, http_client: httpx.Client | httpx.AsyncClient | None, transport: object
) -> tuple[str, str | None]:
    """Return the base URL, and an Authorization header or None.

    Any `user:password@` is moved from the URL to the header, as Basic authentication. Raises
    ValueError if the URL is not an HTTP one.
    """
    if http_client and transport:
        raise ValueError("Give http_client or transport, not both.")
    given = given or (http_client and str(http_client.base_url)) or os.environ.get("ONEDIE_URL")
    url = str(given or DEFAULT_URL)
    if not url.lower().startswith(("http://", "https://")):
        raise ValueError(f"The base URL must start with http:// or https://, as in {DEFAULT_URL}.")
    parsed = httpx.URL(url)
    login = None
    if parsed.userinfo:
        login = "Basic " + b64encode(f"{parsed.username}:{parsed.password}".encode()).decode()
        url = str(parsed.copy_with(userinfo=b""))
    # Remove a final /v1, since every method's path starts with it.
    return url.rstrip("/").removesuffix("/v1"), login


def _client_maker(
    kind: type[Http], url: str, timeout: float | httpx.Timeout, given: Http | None, transport: Any
) -> tuple[Callable[[], Http], bool]:
    """Return a function that provides an httpx client, and whether it always gives the same one."""
    if given is None and transport is None:
        return partial(new_client, kind, url, timeout), False
    shared = given or kind(timeout=timeout, transport=transport)
    return lambda: shared, True


def _headers(key: str | None, login: str | None, language: str | None) -> dict[str, str]:
    key = os.environ.get("ONEDIE_KEY") if key is None else key
    headers = {
        "Authorization": f"Bearer {key}" if key else login,
        "Accept-Language": language,
        "User-Agent": f"onedie-sdk/{__version__} httpx/{httpx.__version__}",
    }
    return {name: value for name, value in headers.items() if value}
