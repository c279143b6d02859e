"""Lists that fetch their later pages as they are iterated."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

Item = TypeVar("Item")


@dataclass
class Page(Generic[Item]):
    """`items` is this page alone. `for item in page` goes on through all the later ones."""

    items: list[Item]
    next_cursor: str | None
    _fetch: Callable[[str], "Page[Item]"] = field(repr=False, compare=False)

    def __iter__(self) -> Iterator[Item]:
        page = self
        yield from page.items
        while page.next_cursor is not None:
            page = self._fetch(page.next_cursor)
            yield from page.items


@dataclass
class AsyncPage(Generic[Item]):
    """`items` is this page alone. `async for item in page` goes on through all the later ones."""

    items: list[Item]
    next_cursor: str | None
    _fetch: Callable[[str], Awaitable["AsyncPage[Item]"]] = field(repr=False, compare=False)

    async def __aiter__(self) -> AsyncIterator[Item]:
        page = self
        while True:
            for item in page.items:
                yield item
            if page.next_cursor is None:
                return
            page = await self._fetch(page.next_cursor)
