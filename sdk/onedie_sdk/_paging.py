"""Lists that fetch their later pages as they are iterated."""

from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Generator, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from onedie_sdk._base import LastResponse

Item = TypeVar("Item")

# The default response for a Page that is constructed directly, as in a test.
_NO_RESPONSE = LastResponse(200, None, replayed=False, headers={})


@dataclass
class Page(Generic[Item]):
    """One page of a list. `items` has this page alone, and iterating fetches the later ones too."""

    items: list[Item]
    next_cursor: str | None
    _fetch: Callable[[str], "Page[Item]"] = field(repr=False, compare=False)
    last_response: LastResponse = field(default=_NO_RESPONSE, repr=False, compare=False)

    def __iter__(self) -> Iterator[Item]:
        page = self
        yield from page.items
        while page.next_cursor is not None:
            page = self._fetch(page.next_cursor)
            yield from page.items


@dataclass
class AsyncPage(Generic[Item]):
    """One page of a list.

    `items` has this page alone, and `async for` fetches the later ones too.
    """

    items: list[Item]
    next_cursor: str | None
    _fetch: Callable[[str], Awaitable["AsyncPage[Item]"]] = field(repr=False, compare=False)
    last_response: LastResponse = field(default=_NO_RESPONSE, repr=False, compare=False)

    async def __aiter__(self) -> AsyncIterator[Item]:
        page = self
        while True:
            for item in page.items:
                yield item
            if page.next_cursor is None:
                return
            page = await self._fetch(page.next_cursor)


class PendingPage(Coroutine[Any, Any, AsyncPage[Item]]):
    """A coroutine that returns the first page. It can also be used directly in `async for`."""

    def __init__(self, first: Coroutine[Any, Any, AsyncPage[Item]]) -> None:
        self._first = first

    async def __aiter__(self) -> AsyncIterator[Item]:
        async for item in await self._first:
            yield item

    def __await__(self) -> Generator[Any, None, AsyncPage[Item]]:
        return self._first.__await__()

    def send(self, value: Any) -> Any:
        return self._first.send(value)

    def throw(self, *exception: Any) -> Any:
        return self._first.throw(*exception)

    def close(self) -> None:
        self._first.close()
