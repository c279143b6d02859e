"""Sends calls with retries, in a blocking and an async version. The generated methods use these."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Generator, Iterator, Mapping
from contextlib import aclosing, closing
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, TypeVar

import httpx

from onedie_sdk._base import File, LastResponse, remember
from onedie_sdk._call import Call
from onedie_sdk._errors import ApiError
from onedie_sdk._events import SILENCE_SECONDS, ChangeEvent, Watch
from onedie_sdk._paging import AsyncPage, Page, PendingPage
from onedie_sdk._pools import AsyncPool, Pool
from onedie_sdk._replies import Model, api_error, parse, require_media_type
from onedie_sdk._retries import Retries

T = TypeVar("T")
AnyPool = TypeVar("AnyPool", Pool, AsyncPool)


@dataclass
class _Sender(Generic[AnyPool]):
    pool: AnyPool
    base_url: str
    headers: dict[str, str] = field(repr=False)
    max_retries: int
    # None means the httpx client's own timeout.
    timeout: float | httpx.Timeout | None = None

    def with_headers(self, headers: Mapping[str, str | None]) -> Self:
        """Return a copy that also sends these headers, replacing any with the same names."""
        given = {name.title(): value for name, value in headers.items() if value is not None}
        return replace(self, headers={**self.headers, **given})

    def with_key(self, key: str | None) -> Self:
        return self.with_headers({"Authorization": None if key is None else f"Bearer {key}"})

    def _request(self, call: Call, watch: Watch[Any] | None = None) -> httpx.Request:
        headers = {**self.headers, **watch.headers} if watch else self.headers
        client = self.pool.client
        arguments = call.arguments(self.base_url, headers)
        timeout = client.timeout if self.timeout is None else httpx.Timeout(self.timeout)
        if watch:
            timeout = httpx.Timeout(timeout.connect, read=SILENCE_SECONDS)
        return client.build_request(**arguments, timeout=timeout)


def _parsed(response: httpx.Response, model: type[Model]) -> Model:
    return parse(response.content, model, LastResponse.of(response))


def _file_in(response: httpx.Response, media_type: str) -> File:
    require_media_type(response, media_type)
    file = File(response.content)
    file.last_response = LastResponse.of(response)
    return file


def _items_of(page: Any) -> Any:
    for item in page.items:
        remember(item, page.last_response)
    return page.items


def _summaries_in(changes: Iterator[ChangeEvent[Model]]) -> Iterator[Model]:
    return (event.summary for event in changes if event.summary)


def _at(call: Call, cursor: str) -> Call:
    return replace(call, query={**call.query, "cursor": cursor})


def _wait_after(response: httpx.Response, retries: Retries) -> float | None:
    """Return the seconds to wait before retrying, or None if the call succeeded.

    Raises ApiError if it failed and should not be retried.
    """
    if response.is_success:
        return None
    failure = api_error(response)
    return None if retries.has_deleted(failure) else retries.wait_after(failure)


class Sender(_Sender[Pool]):
    def nothing(self, call: Call) -> None:
        with call.marking_exceptions():
            self.send(call)

    def send(self, call: Call) -> httpx.Response:
        request = self._request(call)
        retries = Retries(call, self.base_url, self.max_retries)
        while True:
            try:
                response = self.pool.send(request)
                if (wait := _wait_after(response, retries)) is None:
                    return response
            except httpx.RequestError as failure:
                wait = retries.wait_after(failure)
            time.sleep(wait)

    def model(self, call: Call, model: type[Model]) -> Model:
        with call.marking_exceptions():
            return _parsed(self.send(call), model)

    def file(self, call: Call, media_type: str) -> File:
        return _file_in(self.send(call), media_type)

    def page(self, call: Call, model: type[Any]) -> Page[Any]:
        found = self.model(call, model)
        return Page(
            _items_of(found),
            found.next_cursor,
            lambda at: self.page(_at(call, at), model),
            found.last_response,
        )

    def watch(self, call: Call, model: type[Model]) -> Generator[Model, None, None]:
        with closing(self.changes(call, model)) as changes:
            yield from _summaries_in(changes)

    def changes(self, call: Call, model: type[Model]) -> Generator[ChangeEvent[Model], None, None]:
        watch = Watch(call, self.base_url, self.max_retries, model)
        while not watch.is_over:
            request = self._request(call, watch)
            failure: ApiError | httpx.RequestError | None = None
            try:
                with closing(self.pool.send(request, stream=True)) as response:
                    if response.is_success:
                        watch.connected(response)
                        for chunk in response.iter_bytes():
                            yield from watch.feed(chunk)
                            if watch.is_over:
                                return
                    else:
                        response.read()
                        failure = api_error(response)
            except httpx.RequestError as error:
                failure = error
            time.sleep(watch.wait_after(failure))


class AsyncSender(_Sender[AsyncPool]):
    async def nothing(self, call: Call) -> None:
        with call.marking_exceptions():
            await self.send(call)

    async def send(self, call: Call) -> httpx.Response:
        request = self._request(call)
        retries = Retries(call, self.base_url, self.max_retries)
        while True:
            try:
                response = await self.pool.send(request)
                if (wait := _wait_after(response, retries)) is None:
                    return response
            except httpx.RequestError as failure:
                wait = retries.wait_after(failure)
            await asyncio.sleep(wait)

    async def model(self, call: Call, model: type[Model]) -> Model:
        with call.marking_exceptions():
            return _parsed(await self.send(call), model)

    async def file(self, call: Call, media_type: str) -> File:
        return _file_in(await self.send(call), media_type)

    def page(self, call: Call, model: type[Any]) -> PendingPage[Any]:
        return PendingPage(self._page(call, model))

    async def _page(self, call: Call, model: type[Any]) -> AsyncPage[Any]:
        found = await self.model(call, model)
        return AsyncPage(
            _items_of(found),
            found.next_cursor,
            lambda at: self._page(_at(call, at), model),
            found.last_response,
        )

    def watch(self, call: Call, model: type[Model]) -> AsyncGenerator[Model, None]:
        return self._follow(call, model, _summaries_in)

    def changes(self, call: Call, model: type[Model]) -> AsyncGenerator[ChangeEvent[Model], None]:
        return self._follow(call, model, iter)

    # `watch` and `changes` both return this generator, instead of one wrapping the other. When an
    # event loop shuts down, asyncio closes all async generators at once, and logs an error if they
    # are nested.
    async def _follow(
        self,
        call: Call,
        model: type[Model],
        pick: Callable[[Iterator[ChangeEvent[Model]]], Iterator[T]],
    ) -> AsyncGenerator[T, None]:
        watch = Watch(call, self.base_url, self.max_retries, model)
        while not watch.is_over:
            request = self._request(call, watch)
            failure: ApiError | httpx.RequestError | None = None
            try:
                async with aclosing(await self.pool.send(request, stream=True)) as response:
                    if response.is_success:
                        watch.connected(response)
                        async for chunk in response.aiter_bytes():
                            for each in pick(watch.feed(chunk)):
                                yield each
                            if watch.is_over:
                                return
                    else:
                        await response.aread()
                        failure = api_error(response)
            except httpx.RequestError as error:
                failure = error
            await asyncio.sleep(watch.wait_after(failure))
