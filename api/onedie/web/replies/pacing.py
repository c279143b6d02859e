"""Replies too long to build at once. They are sent in parts, with pauses for other requests."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable

SECONDS_BETWEEN_PAUSES = 0.001


async def paced(pieces: Iterable[bytes]) -> AsyncIterator[bytes]:
    """Yield the pieces in chunks, and let other requests run between. Give it a lazy iterable."""
    part: list[bytes] = []
    pause_at = time.perf_counter() + SECONDS_BETWEEN_PAUSES
    for piece in pieces:
        part.append(piece)
        if time.perf_counter() > pause_at:
            yield b"".join(part)
            await asyncio.sleep(0)
            part, pause_at = [], time.perf_counter() + SECONDS_BETWEEN_PAUSES
    yield b"".join(part)
