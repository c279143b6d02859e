"""Long lists in replies: bounded in bytes, and built with pauses for other requests."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from starlette.responses import Response

from onedie.games.queries import Page
from onedie.v1.serializers import as_json
from onedie.web.long_replies import SECONDS_BETWEEN_PAUSES

T = TypeVar("T")

# Room for 200 games of the usual length.
MAX_PAGE_BYTES = 4 * 1024 * 1024


async def page_reply(
    page: Page[T], serialize: Callable[[T], object], headers: Mapping[str, str]
) -> Response:
    """`items` and `next_cursor`. The page ends early with the item that fills it."""
    items = await json_items(map(serialize, page.items), MAX_PAGE_BYTES)
    has_more = page.has_more or len(items) < len(page.items)
    cursor = page.cursor_after(page.items[len(items) - 1]) if has_more else None
    return list_reply("items", items, headers, next_cursor=cursor)


async def json_items(shapes: Iterable[object], most_bytes: float = math.inf) -> list[bytes]:
    """Each shape as JSON, until `most_bytes` are reached. Give a lazy iterable."""
    items, size, pause_at = [], 0, time.perf_counter() + SECONDS_BETWEEN_PAUSES
    for shape in shapes:
        items.append(as_json(shape))
        size += len(items[-1])
        if size >= most_bytes:
            break
        if time.perf_counter() > pause_at:
            await asyncio.sleep(0)
            pause_at = time.perf_counter() + SECONDS_BETWEEN_PAUSES
    return items


def list_reply(
    name: str, items: list[bytes], headers: Mapping[str, str] | None = None, **others: object
) -> Response:
    """An object whose field `name` lists `items`, followed by the `others`."""
    rest = b"".join(b',"%b":%b' % (key.encode(), as_json(value)) for key, value in others.items())
    body = b'{"%b":[%b]%b}' % (name.encode(), b",".join(items), rest)
    return Response(body, headers=headers, media_type="application/json")
