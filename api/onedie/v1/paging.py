"""Builds a page of a long list, with a limit on its size and with pauses for other requests."""

import asyncio
import time
from collections.abc import Callable, Mapping
from typing import TypeVar

from starlette.responses import Response

from onedie.games.queries import Page
from onedie.v1.serializers import as_json
from onedie.web.replies.pacing import SECONDS_BETWEEN_PAUSES

T = TypeVar("T")

# The size at which a page of a list is cut short. It fits a full page of 200 ordinary games.
MAX_PAGE_BYTES = 4 * 1024 * 1024


async def page_reply(
    page: Page[T], serialize: Callable[[T], object], headers: Mapping[str, str]
) -> Response:
    """Return a JSON response with `items` and `next_cursor`.

    Once the items reach MAX_PAGE_BYTES, the rest are left for the next page.
    """
    items = []
    size = 0
    pause_at = time.perf_counter() + SECONDS_BETWEEN_PAUSES
    for item in page.items:
        items.append(as_json(serialize(item)))
        size += len(items[-1])
        if size >= MAX_PAGE_BYTES:
            break
        if time.perf_counter() > pause_at:
            await asyncio.sleep(0)
            pause_at = time.perf_counter() + SECONDS_BETWEEN_PAUSES
    has_more = page.has_more or len(items) < len(page.items)
    cursor = page.cursor_after(page.items[len(items) - 1]) if has_more else None
    body = b'{"items":[%b],"next_cursor":%b}' % (b",".join(items), as_json(cursor))
    return Response(body, headers=headers, media_type="application/json")
