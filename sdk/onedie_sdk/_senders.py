"""Sends calls, once blocking and once with asyncio. The generated methods stand on these."""

import asyncio
import time
from collections.abc import AsyncGenerator, Generator
from contextlib import aclosing, closing
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

import httpx

from onedie_sdk._call import Call
from onedie_sdk._errors import ApiError
from onedie_sdk._events import SILENCE_SECONDS, Watch
from onedie_sdk._paging import AsyncPage, Page
from onedie_sdk._pools import AsyncPool, Pool
from onedie_sdk._replies import Model, api_error, parse, require_media_type
from onedie_sdk._retries import Retries

AnyPool = TypeVar("AnyPool", Pool, AsyncPool)


@dataclass
class _Sender(Generic[AnyPool]):
    pool: AnyPool
    base_url: str
    headers: dict[str, str] = field(repr=False)
    max_retries: int

    def _request(self, call: Call, *, is_stream: bool = False) -> httpx.Request:
        client, arguments = self.pool.client, call.arguments(self.base_url, self.headers)
        if is_stream:
            arguments["timeout"] = httpx.Timeout(client.timeout.connect, read=SILENCE_SECONDS)
        return client.build_request(**arguments)


def _at(call: Call, cursor: str) -> Call:
    return replace(call, query={**call.query, "cursor": cursor})


def _wait_after(response: httpx.Response, retries: Retries) -> float | None:
    """None when the call is done."""
    if response.is_success:
        return None
    failure = api_error(response)
    return None if retries.has_deleted(failure) else retries.wait_after(failure)


class Sender(_Sender[Pool]):
    def send(self, call: Call) -> httpx.Response:
        request, retries = self._request(call), Retries(call, self.base_url, self.max_retries)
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
            return parse(self.send(call).content, model)

    def file(self, call: Call, media_type: str) -> bytes:
        response = self.send(call)
        require_media_type(response, media_type)
        return response.content

    def page(self, call: Call, model: type[Any]) -> Page[Any]:
        found = self.model(call, model)
        return Page(found.items, found.next_cursor, lambda at: self.page(_at(call, at), model))

    def watch(self, call: Call, model: type[Model]) -> Generator[Model, None, None]:
        request = self._request(call, is_stream=True)
        watch = Watch(call, self.base_url, self.max_retries, model)
        while not watch.is_over:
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
    async def send(self, call: Call) -> httpx.Response:
        request, retries = self._request(call), Retries(call, self.base_url, self.max_retries)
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
            return parse((await self.send(call)).content, model)

    async def file(self, call: Call, media_type: str) -> bytes:
        response = await self.send(call)
        require_media_type(response, media_type)
        return response.content

    async def page(self, call: Call, model: type[Any]) -> AsyncPage[Any]:
        found = await self.model(call, model)
        return AsyncPage(found.items, found.next_cursor, lambda at: self.page(_at(call, at), model))

    async def watch(self, call: Call, model: type[Model]) -> AsyncGenerator[Model, None]:
        request = self._request(call, is_stream=True)
        watch = Watch(call, self.base_url, self.max_retries, model)
        while not watch.is_over:
            failure: ApiError | httpx.RequestError | None = None
            try:
                async with aclosing(await self.pool.send(request, stream=True)) as response:
                    if response.is_success:
                        watch.connected(response)
                        async for chunk in response.aiter_bytes():
                            for game in watch.feed(chunk):
                                yield game
                            if watch.is_over:
                                return
                    else:
                        await response.aread()
                        failure = api_error(response)
            except httpx.RequestError as error:
                failure = error
            await asyncio.sleep(watch.wait_after(failure))
