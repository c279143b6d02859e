"""The two clients."""

from typing import Self

import httpx

from onedie_sdk._methods import AsyncMethods, Methods
from onedie_sdk._senders import AsyncSender, Sender

DEFAULT_URL = "http://127.0.0.1:8000"
DEFAULT_TIMEOUT_SECONDS = 15.0
DEFAULT_RETRIES = 4


class Client(Methods):
    """A blocking client. It may be shared between threads.

    `key` is used wherever a call gives none, and `language` is "en" or "nb". `timeout` is in
    seconds, for each attempt. An `http_client` keeps its own timeout and is yours to close.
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
        url = _base_url(base_url, http_client, transport)
        self._owns_http = http_client is None
        http = http_client or httpx.Client(timeout=timeout, transport=transport)
        super().__init__(Sender(http, url, _headers(key, language), max_retries))

    def close(self) -> None:
        if self._owns_http:
            self._sender.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class AsyncClient(AsyncMethods):
    """The same as `Client`, for asyncio."""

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
        url = _base_url(base_url, http_client, transport)
        self._owns_http = http_client is None
        http = http_client or httpx.AsyncClient(timeout=timeout, transport=transport)
        super().__init__(AsyncSender(http, url, _headers(key, language), max_retries))

    async def aclose(self) -> None:
        if self._owns_http:
            await self._sender.http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.aclose()


def _base_url(
    given: str | None, http_client: httpx.Client | httpx.AsyncClient | None, transport: object
) -> str:
    if http_client and transport:
        raise ValueError("Give http_client or transport, not both.")
    url = str(given or (http_client and str(http_client.base_url)) or DEFAULT_URL)
    if not url.lower().startswith(("http://", "https://")):
        raise ValueError(f"The base URL must start with http:// or https://, as in {DEFAULT_URL}.")
    # The paths bring their own /v1.
    return url.rstrip("/").removesuffix("/v1")


def _headers(key: str | None, language: str | None) -> dict[str, str]:
    headers = {"Authorization": key and f"Bearer {key}", "Accept-Language": language}
    return {name: value for name, value in headers.items() if value}
